"""The parts of benchmarks/soak.py: servers that notice moments, players who remember, and the verdict."""
