"""One package for each language: how its code is found in a reply, and run."""
