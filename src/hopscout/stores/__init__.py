"""Where documents, chunks and vectors live."""
