import subprocess


def count_matches(path, phrase):
    command = ["grep", "-c", "-i", "-F", "-e", phrase, "--", path]
    return int(subprocess.run(command, capture_output=True, text=True).stdout)
