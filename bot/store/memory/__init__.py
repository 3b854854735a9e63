"""What is kept to be remembered: summaries, chapters, and the index of passages."""
