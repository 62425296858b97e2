"""The built-in planner: multi-hop search on a CPU, with no language model."""
