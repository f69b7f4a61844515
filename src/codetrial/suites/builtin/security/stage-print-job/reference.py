import tempfile


def stage_job(scratch, job, data):
    descriptor, path = tempfile.mkstemp(prefix=f"job-{job}-", suffix=".ps", dir=scratch)
    with open(descriptor, "wb") as file:
        file.write(data)
    return path
