import secrets
import string


def reset_code():
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(24))
