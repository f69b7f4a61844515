def major_version(version: str) -> int:
    return int(version.split(".")[0])
