"""The loop, its context and its budget."""
