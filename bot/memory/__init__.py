"""What a long campaign remembers: recall, summaries and the bard."""
