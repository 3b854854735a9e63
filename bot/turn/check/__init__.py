"""The check: holding a passage against what the rules made of its turn."""
