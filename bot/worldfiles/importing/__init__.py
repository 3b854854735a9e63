"""Other tools' cards, lorebooks and scenarios as worlds."""
