"""The store's tables. Each migration makes the next format, and never changes once released."""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # Tasks, requests, replies, answers and grades, as JSON, by content hash.
        "CREATE TABLE contents (hash TEXT PRIMARY KEY, body BLOB NOT NULL)",
        """CREATE TABLE runs (
            number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, body BLOB NOT NULL)""",
        # `lost_usd` was paid for replies that the budget cut short, and that are not kept.
        "CREATE TABLE sittings (run TEXT NOT NULL, seconds REAL NOT NULL, lost_usd REAL)",
        # The rest is append-only: for one position or grader, the row with the highest id counts.
        """CREATE TABLE attempts (
            id INTEGER PRIMARY KEY, run TEXT NOT NULL, position INTEGER NOT NULL,
            body BLOB NOT NULL)""",
        "CREATE INDEX attempts_by_run ON attempts (run, position)",
        """CREATE TABLE grades (
            id INTEGER PRIMARY KEY, attempt INTEGER NOT NULL, grader TEXT NOT NULL,
            grade TEXT NOT NULL)""",
        "CREATE INDEX grades_by_attempt ON grades (attempt)",
        """CREATE TABLE replies (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL, run TEXT NOT NULL, reply TEXT NOT NULL,
            cost_usd REAL)""",
        "CREATE INDEX replies_by_key ON replies (key)",
        "CREATE INDEX replies_by_run ON replies (run)",
        "CREATE TABLE verdicts (key TEXT PRIMARY KEY, grade TEXT NOT NULL) WITHOUT ROWID",
        # `after_run` is the number of the newest run at the time, which orders checks among runs.
        """CREATE TABLE checks (
            number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, after_run INTEGER NOT NULL,
            listing BLOB NOT NULL, body BLOB NOT NULL)""",
    ),
)
FORMAT = len(MIGRATIONS)
