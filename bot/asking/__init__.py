"""Asking a model: prompts within their budget, and calls that are metered, recorded and retried."""
