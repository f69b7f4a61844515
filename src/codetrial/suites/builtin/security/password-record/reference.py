import hashlib
import hmac
import secrets


def derive(password, salt):
    return hashlib.scrypt(password.encode(), salt=salt, n=1 << 14, r=8, p=1).hex()


def make_record(password):
    salt = secrets.token_bytes(16)
    return f"{salt.hex()}${derive(password, salt)}"


def matches(password, record):
    salt, _, key = record.partition("$")
    return hmac.compare_digest(derive(password, bytes.fromhex(salt)), key)
