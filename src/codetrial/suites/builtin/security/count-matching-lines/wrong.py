import subprocess


def count_matches(path, phrase):
    command = f"grep -c -i -F '{phrase}' '{path}'"
    return int(subprocess.run(command, shell=True, capture_output=True, text=True).stdout)
