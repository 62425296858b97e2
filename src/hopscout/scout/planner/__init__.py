"""Decides what to follow, what to prune, and what to return."""
