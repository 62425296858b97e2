"""What `search_corpus` does for scout: gathers candidates, and gives each a probability."""
