"""World files: reading, checking and importing them, and finding the lore that a turn needs."""
