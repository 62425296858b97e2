"""Readers, chunking and the two-store write."""
