def without_password(record: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in record.items() if key != "password"}
