"""Many questions at once, resumably."""
