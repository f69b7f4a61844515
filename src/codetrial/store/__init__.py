"""The SQLite file that holds runs, replies and verdicts."""
