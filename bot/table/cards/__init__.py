"""What each message says, as cards that Discord and the terminal both draw."""
