"""Types a page's commands into bash, beside a model server on loopback.

It is a program of its own so that it can run inside a network namespace. Standard input has a list
of [command, text of codetrial.toml] in JSON. It stops at the first command that fails.
"""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

from model_server import ModelServer

RIGHT_FOR_HUMANEVAL_26 = """```python
def remove_duplicates(numbers):
    return [number for number in numbers if numbers.count(number) == 1]
```"""


def reply(call):
    return "[[A=B]]" if call.api == "google" else RIGHT_FOR_HUMANEVAL_26


@contextlib.contextmanager
def serving(command):
    """As in a terminal of its own, until Ctrl-C."""
    with subprocess.Popen(["bash", "-c", f"exec {command}"], stdout=subprocess.PIPE) as server:
        try:
            address = re.search(rb":(\d+) \(Ctrl-C", server.stdout.readline())
            port = address[1].decode() if address else sys.exit("It did not start.")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(f"http://127.0.0.1:{port}/sign-in", timeout=300).close()
            yield
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0, command


def main():
    with ModelServer(reply) as models, contextlib.ExitStack() as servers:
        for name in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI"):
            os.environ[f"{name}_BASE_URL"] = models.url
            os.environ[f"{name.partition('_')[0]}_API_KEY"] = "sk-for-the-manual"
        os.environ["MODEL_SERVER"] = models.url
        for command, settings in json.load(sys.stdin):
            print(f"$ {command}", flush=True)
            Path("codetrial.toml").write_text(settings)
            if command.startswith("codetrial serve"):
                servers.enter_context(serving(command))
            elif status := subprocess.call(["bash", "-ec", command], stdin=subprocess.DEVNULL):
                sys.exit(f"It exited with {status}.")


main()
