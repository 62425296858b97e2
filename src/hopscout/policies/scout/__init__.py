"""scout: a multi-hop planner that needs no language model."""
