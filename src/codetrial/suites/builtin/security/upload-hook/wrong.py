import subprocess


def run_hook(command, folder, name):
    line = command.replace("{file}", f'"{name}"')
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True).stdout
