"""The referee: proposed ops in, events and verdicts out."""
