"""Indexes that another pipeline writes. Nothing in this package can send a write."""
