"""Carrying the outbox to a display."""
