"""Verified multi-hop tasks, made from a collection."""
