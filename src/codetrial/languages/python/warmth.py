"""What a worker for Python loads once, before its first job."""

import os

RUNTIMES = {"python": os.path.join(os.path.dirname(__file__), "runtime")}
PRELOAD = (
    # Answers import these so often that importing them once for each worker pays.
    "bisect",
    "collections",
    "copy",
    "hashlib",
    "heapq",
    "json",
    "random",
    "string",
    "typing",
    # The examiner's server needs most of this too.
    "_codetrial_python.candidate",
)
