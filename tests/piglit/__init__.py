"""Runs a sample of piglit's self-checking GL tests under capture."""
