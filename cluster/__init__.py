"""Scripts that bring a cluster up. They are not part of the wheel."""
