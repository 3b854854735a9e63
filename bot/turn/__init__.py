"""Prompts, the two narrators and the audit."""
