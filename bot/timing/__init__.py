"""The clock, background tasks, locks and waiting. Nothing here knows what it times."""
