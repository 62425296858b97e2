"""Long jobs on Ray Data."""
