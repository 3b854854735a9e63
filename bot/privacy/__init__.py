"""Forgetting a player, and letting payloads expire."""
