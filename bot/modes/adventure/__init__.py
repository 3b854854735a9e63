"""Colossal Cave Adventure, as the original runs."""
