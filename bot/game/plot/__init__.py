"""A world's plot in play: its clues, quests, clocks, conclusions and endings."""
