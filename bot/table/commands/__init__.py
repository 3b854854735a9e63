"""What players can do. Each function takes the parts that it uses and a visitor, and returns a private reply."""
