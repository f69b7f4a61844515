"""One module for each benchmark, and the folder format."""
