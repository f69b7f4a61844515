import ast
import base64


def encode_filters(filters):
    return base64.urlsafe_b64encode(repr(filters).encode()).decode()


def decode_filters(text):
    return ast.literal_eval(base64.urlsafe_b64decode(text).decode())
