import pytest

from codetrial.core.errors import InputError
from codetrial.core.options import load_options
from codetrial.engine.checks.settings import load_settings


def test_a_path_in_the_file_may_start_at_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/home/ada")
    (tmp_path / "codetrial.toml").write_text('data = "~/d"\nout = "o"\nprompts.repair = "~/p"\n')
    options = load_options({})
    assert (options.data, options.out) == ("/home/ada/d", str(tmp_path / "o"))
    assert options.prompts == {"repair": "/home/ada/p"}


def test_a_path_in_the_check_table_may_start_there_too(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    (tmp_path / "codetrial.toml").write_text('[check]\nbaseline = "~/b"\npython = "~/venv"\n')
    settings = load_settings({}, tmp_path)
    assert (settings.baseline, settings.python) == ("/home/ada/b", "/home/ada/venv")


def test_a_table_that_nothing_reads_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codetrial.toml").write_text("[serve]\nport = 80\n")
    with pytest.raises(InputError, match="no setting `serve`"):
        load_options({})
