"""One story turn: the brief, the two narrators and the check."""
