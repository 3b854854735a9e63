"""A world's lore: which entries a passage calls up, and whom and what they describe."""
