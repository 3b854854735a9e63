"""The game's rules: no IO, clock or global randomness."""
