"""Rounds, the queue, the turn pipeline and the outbox."""
