"""The database as a file: its owner, its permissions, its schema, and safe copies of it. All of this blocks."""
