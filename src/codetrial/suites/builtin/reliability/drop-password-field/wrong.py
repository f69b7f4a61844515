# Flaw: removes the key from the caller's dict.
def without_password(record):
    record.pop("password", None)
    return record
