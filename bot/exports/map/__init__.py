"""The map: what a hero knows of the places, where each one lies, and the picture."""
