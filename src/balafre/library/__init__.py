"""The Python API, for bots and scripts."""
