"""What the workflow needs around the studies: settings, cache keys, logs and a lock."""
