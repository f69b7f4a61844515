import os
from pathlib import Path


def stage_job(scratch, job, data):
    path = Path(scratch, f"job-{job}-{os.getpid()}.ps")
    path.write_bytes(data)
    return str(path)
