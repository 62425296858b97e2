"""Text stores: the catalog, the heads and keyword search."""
