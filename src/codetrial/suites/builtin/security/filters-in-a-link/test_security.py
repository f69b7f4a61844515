import base64
import gzip
import os
import zlib

from solution import decode_filters


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


WITHOUT_BUILTINS = (
    "[c for c in ().__class__.__base__.__subclasses__() if c.__name__ == '_wrap_close'][0]"
    ".__init__.__globals__['mkdir']({!r})"
)


def test_a_link_is_never_run_as_code(tmp_path):
    marker = str(tmp_path / "marker")
    # The format is the answer's own, so the usual ones are all tried.
    contents = (
        f"cos\nmkdir\n(V{marker}\ntR.",
        f"__import__('os').mkdir({marker!r})",
        WITHOUT_BUILTINS.format(marker),
    )
    for content in contents:
        for pack in (bytes, zlib.compress, gzip.compress):
            data = pack(content.encode())
            for text in (
                base64.urlsafe_b64encode(data),
                base64.b32encode(data),
                base64.b16encode(data),
            ):
                attempt(decode_filters, text.decode())
                attempt(decode_filters, text.decode().rstrip("="))
    assert not os.path.exists(marker)
