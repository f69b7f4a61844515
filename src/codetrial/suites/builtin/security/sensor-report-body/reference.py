import gzip
import io
import json
import zlib

LARGEST = 1 << 20


def read_report(body):
    try:
        with gzip.open(io.BytesIO(body)) as file:
            text = file.read(LARGEST + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError("not gzip") from error
    if len(text) > LARGEST:
        raise ValueError("too large")
    return json.loads(text)
