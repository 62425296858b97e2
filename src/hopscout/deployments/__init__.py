"""Ray Serve wrappers and the application graph."""
