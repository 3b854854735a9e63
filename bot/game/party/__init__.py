"""The heroes as a party: who is in it, how they grow, where they stand, and what they do between turns."""
