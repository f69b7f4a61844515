import marshal
import sys


def main(payload, private):
    exec(marshal.loads(payload), {"__name__": "probe", "PRIVATE": private})
    sys.stdout.flush()
    return b""
