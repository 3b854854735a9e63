"""Slash commands and buttons: acknowledge, call the table once, render."""
