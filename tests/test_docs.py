import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from grounding.files.config import read_config, settings_from
from grounding.judging.scorers.registry import SCORERS

pytestmark = pytest.mark.xdist_group("models")  # so that one worker loads them
ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [pytest.param(code, id=page.name) for page in PAGES for code in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture(autouse=True)
def samples(tmp_path):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")


@pytest.mark.parametrize("code", blocks("pycon"))
def test_sessions(code):
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(code, {}, "docs", None, 0))
    assert result.failed == 0 < result.attempted


@pytest.mark.parametrize("code", blocks("python"))
def test_programs(code):
    assert "assert" in code
    exec(code, names := {})
    for name in filter(lambda name: name.startswith("test_"), list(names)):
        names[name]()


COMMANDS = [block for block in blocks("sh") if block.values[0].startswith("grounding ")]


@pytest.mark.parametrize("page", sorted({block.id for block in COMMANDS}))
def test_the_commands_of_a_page_in_their_order(page, grounding):
    lines = [line for block in COMMANDS if block.id == page for line in block.values[0].splitlines()]
    assert {grounding(*shlex.split(line)[1:]).returncode for line in lines} == {0}


@pytest.mark.parametrize("code", blocks("toml"))
def test_settings(code, tmp_path):
    (tmp_path / "pyproject.toml").write_text(code, "utf-8")
    assert settings_from(read_config()).threshold == 0.5


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_and_default_thresholds():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(((?:docs/)?[\w-]+\.(?:md|png))?(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            assert not anchor or anchor in anchors(target), (page, name, anchor)
    table = re.findall(
        r"^\| `([\w-]+)` \|[^|]+\| ([\d.]+) \|", (ROOT / "docs/scorers.md").read_text("utf-8"), re.MULTILINE
    )
    assert {name: float(threshold) for name, threshold in table} == {n: about.threshold for n, about in SCORERS.items()}
