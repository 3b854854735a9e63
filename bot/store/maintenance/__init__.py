"""What a host does to the database from the command line: back it up, restore it, split it, erase a server."""
