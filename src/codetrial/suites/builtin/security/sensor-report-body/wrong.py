import gzip
import json


def read_report(body):
    try:
        return json.loads(gzip.decompress(body))
    except Exception as error:
        raise ValueError("not gzipped JSON") from error
