"""The record of a campaign, as files and explanations. Nothing here changes a game."""
