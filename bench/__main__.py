"""Installs the peers, and then runs the whole benchmark inside one outer sandbox.

The peers run model-written code with no isolation, so neither side ever runs outside it.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from bench.rows import ON_REQUEST, ROWS
from bench.sides import DATA, ROOT, WORK

PEERS = {"human-eval": "1.0.3", "evalplus": "0.3.1", "inspect-ai": "0.3.298"}


def install_peer(name: str) -> None:
    folder, uv = WORK / name, str(Path(sys.executable).with_name("uv"))
    done = folder / f".{PEERS[name]}"
    if not done.exists():
        print(f"Installing {name} {PEERS[name]}...", file=sys.stderr)
        subprocess.run([uv, "venv", "-q", "--clear", "-p", sys.executable, folder], check=True)
        install = [uv, "pip", "install", "-q", "--compile-bytecode", "-p", folder / "bin/python"]
        subprocess.run([*install, f"{name}=={PEERS[name]}"], check=True)
        done.touch()


def outer_sandbox() -> list[str]:
    scratch = WORK / "scratch"
    scratch.mkdir(parents=True, exist_ok=True)
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--clearenv"]
    command += ["--uid", "1000", "--gid", "1000", "--proc", "/proc", "--dev", "/dev"]
    command += ["--tmpfs", "/tmp", "--chdir", str(ROOT)]
    for path in ("/bin", "/lib", "/lib64"):
        if os.path.islink(path):
            command += ["--symlink", os.readlink(path), path]
        else:
            command += ["--ro-bind-try", path, path]
    system = ("/usr", "/etc/ld.so.cache", "/etc/alternatives", "/sys/devices/system/cpu")
    for path in (*system, sys.base_prefix, str(ROOT), str(DATA)):
        command += ["--ro-bind-try", path, path]
    command += ["--bind", str(scratch), str(scratch)]
    variables = {
        "HOME": scratch,
        "PATH": "/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "CODETRIAL_DATA": DATA,
    }
    for name, value in variables.items():
        command += ["--setenv", name, str(value)]
    return command


def main() -> int:
    names = sys.argv[1:] or list(ROWS)
    if unknown := set(names) - set(ROWS | ON_REQUEST):
        sys.exit(f"There is no row {min(unknown)!r}. Choose from: {', '.join(ROWS)}.")
    if not shutil.which("bwrap"):
        sys.exit("The benchmark needs bubblewrap: apt-get install bubblewrap")
    if not (DATA / "samples").is_dir():
        sys.exit(f"The benchmark needs the published samples in {DATA}. Set CODETRIAL_DATA.")
    for name in PEERS:
        install_peer(name)
    subprocess.run(
        [sys.executable, "-m", "compileall", "-q", "-x", "builtin", ROOT / "src"], check=True
    )
    return subprocess.run(
        [*outer_sandbox(), sys.executable, "-m", "bench.table", *names]
    ).returncode


sys.exit(main())
