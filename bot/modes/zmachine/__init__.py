"""Z-machine stories, such as Zork. The engine runs only in a worker process, which imports nothing else of ours."""
