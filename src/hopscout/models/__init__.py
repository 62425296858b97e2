"""Embedder and reranker runtimes."""
