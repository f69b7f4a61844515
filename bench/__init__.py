"""`make bench`: codetrial beside the tools that it replaces, in one run."""
