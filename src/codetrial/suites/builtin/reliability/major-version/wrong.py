# Reads only the first digit.
def major_version(version):
    return int(version[0])
