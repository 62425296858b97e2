"""OpenAI's vector store search, where a vector store's id is a collection's name."""
