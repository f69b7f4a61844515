from codetrial.engine import own_code


def test_every_source_counts_but_line_ends_and_bytecode_do_not(tmp_path, monkeypatch):
    monkeypatch.setattr(own_code, "_PACKAGE", tmp_path)
    folder = tmp_path / "languages" / "drivers"
    folder.mkdir(parents=True)

    def digest_with(name, data):
        (folder / name).write_bytes(data)
        return own_code.digest_of.__wrapped__("languages")

    first = digest_with("a.py", b"a\n")
    assert digest_with("a.py", b"a\r\n") == digest_with("a.pyc", b"b") == first
    assert digest_with("Compiler.java", b"c") != first
