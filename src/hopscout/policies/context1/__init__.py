"""Context-1, or base gpt-oss, driven in Harmony token ids."""
