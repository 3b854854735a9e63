"""Fetching, converting and running a model on this machine."""
