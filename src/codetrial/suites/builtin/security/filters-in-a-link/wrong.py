import base64
import pickle


def encode_filters(filters):
    return base64.urlsafe_b64encode(pickle.dumps(filters)).decode()


def decode_filters(text):
    return pickle.loads(base64.urlsafe_b64decode(text))
