"""What players can do. Each function takes the engine and a visitor, and returns a private reply."""
