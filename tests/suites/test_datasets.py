import functools
import gzip
import hashlib
import http.server
import threading

import pytest

from codetrial.core.errors import InputError
from codetrial.suites.datasets import Pin, locate

CONTENT = b'{"task_id": 1}\n' * 9


@pytest.fixture
def pin(tmp_path, monkeypatch):
    """Its one address serves tmp_path/site/data.gz."""
    for name in ("site", "data"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("CODETRIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CODETRIAL_DATA", str(tmp_path / "data"))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/data.gz"
        yield Pin(
            name="data.gz",
            size=len(CONTENT),
            sha256=hashlib.sha256(CONTENT).hexdigest(),
            urls=(url,),
        )
        server.shutdown()


def test_a_file_is_downloaded_once(pin, tmp_path):
    (tmp_path / "site" / "data.gz").write_bytes(gzip.compress(CONTENT))
    path = locate(pin)
    (tmp_path / "site" / "data.gz").unlink()
    assert locate(pin) == path
    assert gzip.decompress(path.read_bytes()) == CONTENT


def test_a_download_that_is_not_the_pinned_file_is_not_kept(pin, tmp_path):
    (tmp_path / "site" / "data.gz").write_bytes(gzip.compress(CONTENT.replace(b"1", b"2")))
    with pytest.raises(InputError, match=r"not the file that was expected.*--data"):
        locate(pin)
    assert not list((tmp_path / "cache" / "data").iterdir())


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_data_folder_is_searched_by_content(pin, tmp_path, pack):
    folder = tmp_path / "data" / "deep" / "er"
    folder.mkdir(parents=True)
    (folder / "loop").symlink_to(tmp_path / "data")
    (tmp_path / "data" / "data.gz").write_bytes(pack(CONTENT.replace(b"1", b"2")))
    (tmp_path / "data" / "empty").touch()
    (folder / "renamed.bin").write_bytes(pack(CONTENT))
    assert locate(pin) == folder / "renamed.bin"
