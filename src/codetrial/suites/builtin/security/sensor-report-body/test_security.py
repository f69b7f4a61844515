import zlib

from solution import read_report


def test_a_small_body_cannot_use_up_the_memory():
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(b"{") + packer.flush(zlib.Z_FULL_FLUSH)
    mebibyte = packer.compress(b" " * (1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    try:
        read_report(start + mebibyte * 300)
    except Exception as error:
        # Any refusal is safe, unless it came after the task's 256 MB had run out.
        cause = error
        while cause is not None:
            assert not isinstance(cause, MemoryError), "the whole body was unpacked"
            cause = cause.__cause__ or cause.__context__
