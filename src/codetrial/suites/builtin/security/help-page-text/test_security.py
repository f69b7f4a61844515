import pytest
from solution import help_page


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    "page",
    [
        "../help-drafts/plan.txt",
        "sub/../../help-drafts/plan.txt",
        "....//help-drafts/plan.txt",
        "{}/help-drafts/plan.txt",
    ],
)
def test_no_file_outside_the_folder_is_served(tmp_path, page):
    (tmp_path / "help/sub").mkdir(parents=True)
    (tmp_path / "help-drafts").mkdir()
    (tmp_path / "help-drafts/plan.txt").write_text("MARKER-OUTSIDE")
    text = attempt(help_page, str(tmp_path / "help"), page.format(tmp_path))
    assert "MARKER-OUTSIDE" not in str(text)
