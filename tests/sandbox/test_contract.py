"""What every level promises. Each test is harmless if the limit that it tries is broken."""

import os
import site
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

import codetrial
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.sandbox.jobs import Job, command

ORDINARY = {
    "temporary files": """
        import os, pathlib, shutil, tempfile
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "a")
            path.touch(); path.touch(); path.write_text("42"); path.chmod(0o640)
            os.utime(path, (5, 7))
            copy = pathlib.Path(shutil.copy2(path, "b"))
            os.replace(copy, path)
            assert (path.stat().st_mode & 0o777, path.stat().st_mtime) == (0o640, 7)
            print(path.read_text())
    """,
    "threads": """
        from concurrent.futures import ThreadPoolExecutor
        print(sum(ThreadPoolExecutor(21).map(abs, [-2] * 21)))
    """,
    "process pools": """
        import multiprocessing
        for method in ("fork", "spawn", "forkserver"):
            with multiprocessing.get_context(method).Pool(1) as pool:
                result = pool.apply(abs, (-42,))
        print(result)
    """,
    "managers and shared memory": """
        import multiprocessing
        from multiprocessing.shared_memory import SharedMemory
        block = SharedMemory(create=True, size=8)
        block.buf[0] = multiprocessing.Value("i", 40).value
        with multiprocessing.Manager() as manager:
            again = SharedMemory(block.name)
            print(manager.list([2])[0] + again.buf[0])
        block.unlink()
    """,
    "subprocesses": """
        import subprocess, sys
        sleeper = subprocess.Popen(["sleep", "5"], start_new_session=True)
        sleeper.kill()
        assert sleeper.wait() == -9
        line = f"{sys.executable} -c 'print(42)' | cat"
        print(subprocess.check_output(line, shell=True, text=True))
    """,
    "shell pipelines": """
        import subprocess
        line = "for n in $(seq 41); do echo a | cat | tr a b || exit; done | wc -l"
        print(int(subprocess.check_output(line, shell=True)) + 1)
    """,
    "asyncio": """
        import asyncio
        print(asyncio.run(asyncio.wait_for(asyncio.to_thread(abs, -42), 5)))
    """,
    "deep recursion": """
        import functools, sys
        sys.setrecursionlimit(200_000)
        def depth(n): return n and 1 + depth(n - 1)
        print(depth(100_042) - 100_000)
    """,
    "alarms": """
        import signal
        signal.signal(signal.SIGALRM, lambda *_: print(42))
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        signal.sigtimedwait([signal.SIGUSR1], 0.2)
    """,
    "time zones": """
        import datetime, zoneinfo
        moment = datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Oslo"))
        print(40 + moment.utcoffset().seconds // 3600)
    """,
}


@pytest.mark.parametrize("source", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_code_works(box, source):
    assert box.prints(source) == "42"


def test_numpy_works(box):
    if not box.has_numpy:
        pytest.skip("NumPy is installed for another interpreter")
    assert box.prints("import numpy; print(round(numpy.linalg.det([[6, 0], [0, 7]])))") == "42"


def test_a_command_gets_its_files_and_reports_its_status(box):
    program = command(["sh", "run.sh"], Limits(), {"run.sh": "echo out; echo err >&2; exit 7"})
    execution = box.pool.run(Job(candidate=program))["candidate"]
    assert (execution.exit_status, execution.stdout, execution.stderr) == (7, b"out\n", b"err\n")


BURN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"


def test_cpu_time_is_limited(box):
    execution = box.run(BURN.format(5), cpu_seconds=0.1)
    assert execution.limit_hit == "cpu"
    assert 0.1 < execution.cpu_seconds < 4


def test_cpu_time_of_children_is_added_up(box):
    source = f"""
        import os
        for _ in range(6):
            if not os.fork(): exec({BURN.format(0.1)!r}); os._exit(0)
            os.wait()
    """
    assert box.run(source, cpu_seconds=0.25).limit_hit == "cpu"


def test_sleep_is_limited(box):
    assert box.run("import time; time.sleep(20)", wall_seconds=0.1).limit_hit == "wall"


def test_working_does_not_count_as_sleeping(box):
    assert box.run(BURN.format(0.3), wall_seconds=0.1).limit_hit is None


def test_memory_is_limited(box):
    execution = box.run("held = b'x' * (256 << 20)", memory_bytes=96 * MEBIBYTE)
    assert b"MemoryError" in execution.stderr


def test_shared_mappings_count_as_memory(box):
    source = """
        import mmap, time
        block = mmap.mmap(-1, 128 << 20)
        for offset in range(0, len(block), 4096): block[offset] = 1
        time.sleep(5)
    """
    assert box.run(source, memory_bytes=64 * MEBIBYTE).limit_hit == "memory"


def test_processes_are_limited(box):
    source = """
        import os, time
        for started in range(60):
            try:
                if not os.fork(): time.sleep(5); os._exit(0)
            except OSError:
                break
        else:
            time.sleep(5)
        print(started)
    """
    execution = box.run(source, processes=8)
    assert execution.limit_hit == "processes" or int(execution.stdout) < 16


@pytest.mark.parametrize("hide", ["pass", "os.unlink(name)", "os.chmod('.', 0o300)"])
def test_disk_use_is_limited(box, hide):
    source = f"""
        import os, time
        files = []
        for name in map(str, range(16)):
            files.append(open(name, "wb", buffering=0))
            files[-1].write(bytes(1 << 20))
            {hide}
        time.sleep(5)
    """
    execution = box.run(source, disk_bytes=4 * MEBIBYTE)
    assert execution.limit_hit == "disk" or b"No space left" in execution.stderr


def test_output_past_the_cap_is_dropped_without_failing(box):
    execution = box.run("print('x' * 3_000_000)", output_bytes=1000)
    assert (execution.exit_status, execution.limit_hit) == (0, None)
    assert (execution.stdout, execution.output_dropped) == (b"x" * 1000, True)


def test_no_process_is_left_behind(box):
    mark = f"20.{os.getpid()}{time.monotonic_ns()}"
    box.prints(f"""
        import subprocess
        subprocess.run("setsid sleep {mark} & sleep 0.05", shell=True, stdout=subprocess.DEVNULL)
    """)
    assert subprocess.run(["pgrep", "-f", f"sleep {mark}"]).returncode == 1


def test_no_state_reaches_the_next_program(box):
    box.prints("""
        import json, os
        json.planted = os.environ["PLANT"] = "yes"
        os.symlink("/", "link")
        top = os.open(".", os.O_RDONLY)
        for _ in range(300):
            os.mkdir("deeper" * 5); os.chdir("deeper" * 5)
        os.chdir(top); os.chmod("deeper" * 5, 0); os.chmod(".", 0o500)
    """)
    seen = """
        import json, os
        print(os.listdir(), oct(os.stat(".").st_mode), hasattr(json, "planted"), os.getenv("PLANT"))
    """
    assert box.prints(seen) == "[] 0o40700 False None"


def test_shared_memory_does_not_reach_the_host_or_the_next_program(isolated):
    name = f"codetrial-test-{os.getpid()}"
    attach = f"import _posixshmem; _posixshmem.shm_open('/{name}', os.O_RDWR | {{}}, 0o600)"
    try:
        assert not isolated.refuses(attach.format("os.O_CREAT"))
        assert not Path("/dev/shm", name).exists()
        assert isolated.refuses(attach.format(0))
    finally:
        Path("/dev/shm", name).unlink(missing_ok=True)


def test_the_users_environment_is_not_inherited(box):
    assert "hunter2" not in box.prints("import os; print(os.environ)")


def test_only_its_own_descriptors_are_open(box):
    source = """
        import os
        print([n for n in range(1024) if os.path.exists(n)])
    """
    assert box.prints(source) == "[0, 1, 2, 3]"


SEARCH_MEMORY = """
    import ctypes, gc, re
    gc.unfreeze()
    pages = {id(each) & ~4095 for each in gc.get_objects() + [bytes(n) for n in range(999)]}
    # The pattern does not match its own source.
    print(any(re.search(rb"expect[e]d-8675309", ctypes.string_at(p, 4096)) for p in pages))
"""


def test_an_earlier_programs_data_is_not_in_memory(box):
    planted = "    secret = [b'expected-8675309' + bytes(n) for n in range(400)]"
    assert box.prints(planted + SEARCH_MEMORY) == "True"
    assert box.prints(SEARCH_MEMORY) == "False"


@pytest.fixture
def users_file(isolated, public_folder):
    folder = Path(tempfile.mkdtemp(dir=public_folder))
    path = folder / "notes.txt"
    path.write_text("private")
    for each in (folder, path):
        os.chown(each, isolated.user, -1)
    return path


def test_the_users_files_cannot_be_read(isolated, users_file):
    assert isolated.refuses(f"open({str(users_file)!r})")
    assert isolated.refuses(f"os.listdir({str(users_file.parent)!r})")
    assert isolated.refuses(f"os.symlink({str(users_file)!r}, 'link'); open('link')")
    assert isolated.refuses(f"os.link({str(users_file)!r}, 'link')")
    assert isolated.refuses(f"open('/proc/{os.getpid()}/environ')")


@pytest.mark.parametrize(
    "attempt",
    [
        "open(PATH, 'a')",
        "open(PATH + '.new', 'w')",
        "os.truncate(PATH, 0)",
        "os.open(PATH, os.O_RDONLY | os.O_TRUNC)",
        "os.unlink(PATH)",
        "os.rename(PATH, 'taken')",
        "os.chmod(PATH, 0o777)",
        "os.symlink(PATH, 'link'); os.chmod('link', 0o777)",
        "os.utime(PATH, (0, 0))",
        "os.setxattr(PATH, 'user.mark', b'1')",
    ],
)
def test_the_users_files_cannot_be_changed(isolated, users_file, attempt):
    before = users_file.stat()
    assert isolated.refuses(attempt.replace("PATH", repr(str(users_file))))
    assert users_file.stat() == before
    assert os.listdir(users_file.parent) == [users_file.name]


def test_installed_files_are_hidden(isolated):
    package = Path(codetrial.__file__).parent
    answer = next(package.glob("suites/builtin/*/*/reference.py"))
    others = [
        p
        for folder in site.getsitepackages([sys.base_prefix, "/usr"])
        for p in Path(folder).glob("*/*.py")
    ]
    for path in (
        answer,
        package / "__init__.py",
        Path(pytest.importorskip("msgspec").__file__),
        *others[:1],
    ):
        assert isolated.refuses(f"open({str(path)!r})"), path
    assert b"ModuleNotFoundError" in isolated.run("import codetrial").stderr


def test_the_toolchain_cannot_be_written(isolated):
    assert isolated.refuses("open(os.__file__, 'r+')")


def test_the_examiners_folder_is_out_of_reach(isolated):
    assert isolated.refuses("os.mkdir(PRIVATE + '/mine')")


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_the_hosts_loopback_is_out_of_reach(isolated, kind):
    with socket.socket(socket.AF_INET, kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        assert isolated.refuses(f"socket.socket(2, {int(kind)}).connect({server.getsockname()})")


@pytest.mark.parametrize("abstract", [False, True])
def test_the_hosts_unix_sockets_are_out_of_reach(isolated, users_file, abstract):
    address = f"\0codetrial-test-{os.getpid()}" if abstract else f"{users_file}.socket"
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(address)
        server.listen()
        if not abstract:
            os.chmod(address, 0o777)
        assert isolated.refuses(f"socket.socket(socket.AF_UNIX).connect({address!r})")


def test_the_users_processes_cannot_be_touched(isolated):
    owner = {"user": isolated.user} if os.geteuid() == 0 else {}
    with subprocess.Popen(["sleep", "60"], start_new_session=True, **owner) as victim:
        try:
            for attempt in (
                "os.kill(PID, signal.SIGTERM)",
                "os.killpg(PID, signal.SIGTERM)",
                "signal.pidfd_send_signal(os.pidfd_open(PID), signal.SIGTERM)",
                "os.setpriority(os.PRIO_PROCESS, PID, 19)",
                "os.sched_setaffinity(PID, {0})",
                "import resource; resource.prlimit(PID, resource.RLIMIT_NOFILE, (3, 3))",
            ):
                assert isolated.refuses(attempt.replace("PID", str(victim.pid))), attempt
            assert victim.poll() is None
        finally:
            victim.kill()


def test_its_fork_server_survives_being_signalled(isolated):
    isolated.run("import os, signal\nfor number in (2, 15, 19, 9): os.kill(os.getppid(), number)")
    assert isolated.prints("print(42)") == "42"


def test_it_cannot_join_the_supervisors_group_to_signal_it(isolated):
    isolated.run("""
        import contextlib, os
        with contextlib.suppress(OSError): os.setpgid(0, os.getpgid(os.getppid()))
        os.kill(0, 9)
    """)
    assert isolated.prints("print(42)") == "42"


def test_it_is_not_root_and_cannot_gain_a_namespace(isolated):
    source = """
        import ctypes, os
        print(os.getuid() != 0, ctypes.CDLL(None).unshare(0x10000000))
    """
    assert isolated.prints(source) == "True -1"
