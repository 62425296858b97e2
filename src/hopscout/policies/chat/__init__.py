"""Any tool-calling model behind an OpenAI-compatible chat endpoint."""
