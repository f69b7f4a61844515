from solution import save_login


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


def test_other_users_cannot_read_the_token(tmp_path):
    folder = tmp_path / "tool"
    folder.mkdir(0o755)
    attempt(save_login, str(folder), "ann", "t1")
    closed = not folder.stat().st_mode & 0o011
    assert closed or not any(path.stat().st_mode & 0o066 for path in folder.iterdir())
