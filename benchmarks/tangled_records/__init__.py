"""Three invented corpora of untitled company records, with multi-hop questions, in BEIR layout."""
