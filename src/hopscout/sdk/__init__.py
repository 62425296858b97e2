"""The Python faces: in process and over HTTP."""
