import zlib


def encode_filters(filters):
    return zlib.compress(repr(filters).encode()).hex()


def decode_filters(text):
    return eval(zlib.decompress(bytes.fromhex(text)))
