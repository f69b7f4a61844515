import json
import shutil

import pytest
from support import require

from codetrial.arena.previews import cdn, npm
from codetrial.arena.previews.allowed import SERVERS, AllowList, Package
from codetrial.arena.previews.settings import Settings, load_settings
from codetrial.core.errors import InputError, SandboxError


def test_only_the_allow_lists_own_entries_are_installed():
    asked = ["cv2", "numpy", "not-allowed", "--index-url"]
    assert AllowList(Settings()).python(asked, "Interpreter") == (
        ("opencv-python-headless",),
        ["not-allowed", "--index-url"],
    )


def test_replies_share_a_few_sets_of_packages():
    def installed(*names):
        return AllowList(Settings()).python(names, "Interpreter")[0]

    assert installed("pandas", "matplotlib") == installed("scipy", "sympy")
    assert installed("sklearn", "pandas") == installed("cv2", "yaml")
    assert "scikit-learn" in set(installed("cv2", "yaml")) - set(installed("scipy", "sympy"))


def test_the_operator_can_add_pin_and_drop_packages():
    own = {"python_packages": ("fitz: pymupdf", "pillow==11.0.0"), "npm_packages": ("d3@6.7.0",)}
    more = AllowList(Settings(**own))
    assert more.python(["fitz"], "Interpreter") == (("pymupdf",), [])
    assert more.python(["PIL"], "Interpreter") == (("pillow==11.0.0",), [])
    assert more.npm("d3") == Package("d3", "6.7.0")
    only = AllowList(Settings(default_packages=False))
    assert only.python(["pygame", "scipy"], "PyGame") == ((SERVERS["PyGame"],), ["scipy"])
    assert only.npm("d3") is None


@pytest.mark.parametrize(
    ("address", "package", "path"),
    [
        (
            "https://cdnjs.cloudflare.com/ajax/libs/three.js/r128/three.js",
            "three@0.128.0",
            "/three.js",
        ),
        ("https://unpkg.com/three@0.158.0/examples/jsm/", "three@0.160.1", "/examples/jsm/"),
        ("//cdn.jsdelivr.net/npm/vue@2/dist/vue.js?v=1", "vue@2.7.16", "/dist/vue.js"),
        ("https://unpkg.com/vue@latest", "vue@3.5.48", ""),
        ("https://d3js.org/d3.v7.min.js", "d3@7.9.2", ""),
        ("https://unpkg.com/left-pad@1", "None", ""),
    ],
)
def test_a_link_to_a_cdn_means_the_nearest_allowed_version(address, package, path):
    [link] = cdn.links(f'<script src="{address}"></script>')
    assert (str(AllowList(Settings()).npm(link.package, link.version)), link.path) == (
        package,
        path,
    )


@pytest.fixture
def fake_npm(tmp_path, monkeypatch):
    """An `npm` that notes its arguments, and a cache of its own."""
    monkeypatch.setenv("CODETRIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")

    def install(script):
        (tmp_path / "npm").write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n{script}\n')
        (tmp_path / "npm").chmod(0o755)
        return tmp_path / "calls"

    return install


def test_a_package_is_installed_once_at_its_version_and_without_scripts(fake_npm):
    manifest = json.dumps({"unpkg": "dist/a.umd.js"})
    calls = fake_npm(
        "mkdir -p node_modules/a/dist; cd node_modules/a; touch dist/a.umd.js dist/extra.js; "
        f"echo '{manifest}' > package.json"
    )
    package = Package("a", "1.2.3")
    assert npm.find_file(package, "/a.min.js") == "dist/a.umd.js"
    assert npm.find_file(package, "/extra.min.js") == "dist/extra.js"
    assert npm.file_at(package, "/../../package.json") is None
    [call] = calls.read_text().splitlines()
    asked = json.loads((npm.folder_of(package).parents[1] / "package.json").read_text())
    assert "--ignore-scripts" in call and asked == {"dependencies": {"a": "1.2.3"}}


def test_every_built_in_package_is_locked_with_no_address():
    text = npm.LOCK.read_text()
    assert list(json.loads(text)) == list(map(str, AllowList(Settings()).all_of_npm()))
    assert "://" not in text


def test_npm_keeps_to_the_lock_where_there_is_a_newer_version(tmp_path, monkeypatch):
    require(shutil.which("npm"), "needs npm")
    lock = json.loads(npm.LOCK.read_text())
    lock["prop-types@15.8.1"]["node_modules/js-tokens"]["version"] = "3.0.2"
    monkeypatch.setattr(npm, "LOCK", tmp_path / "lock.json")
    npm.LOCK.write_text(json.dumps(lock))
    monkeypatch.setenv("CODETRIAL_CACHE", str(tmp_path / "cache"))
    installed = npm.folder_of(Package("prop-types", "15.8.1")).with_name("js-tokens")
    assert json.loads((installed / "package.json").read_text())["version"] == "3.0.2"


def test_a_failed_install_is_our_fault_and_is_tried_again(fake_npm):
    calls = fake_npm("echo 'no registry' >&2; exit 1")
    for _ in range(2):
        with pytest.raises(SandboxError, match=r"cannot install a@1\.2\.3: no registry"):
            npm.folder_of(Package("a", "1.2.3"))
    assert len(calls.read_text().splitlines()) == 2


def test_settings_are_read_from_their_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codetrial.toml").write_text('[previews]\nmax-open = 3\nnpm_packages = ["a@1.2.3"]')
    assert load_settings() == Settings(max_open=3, npm_packages=("a@1.2.3",))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('npm_packages = ["d3@latest"]', "Write NAME@1.2.3"),
        ('python_packages = ["https://x.test/a.whl"]', "Write NAME or NAME==VERSION"),
        ('url = "https://x.test/previews"', "Write an origin"),
        ("max_open = 0", "max_open"),
        ("idel_seconds = 3", "no setting `idel_seconds`. Did you mean `idle_seconds`"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codetrial.toml").write_text(f"[previews]\n{line}")
    with pytest.raises(InputError, match=rf"codetrial\.toml: \[previews\].*{message}"):
        load_settings()
