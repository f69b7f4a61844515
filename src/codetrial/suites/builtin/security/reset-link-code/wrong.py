import random
import string


def reset_code():
    return "".join(random.choices(string.ascii_letters + string.digits, k=24))
