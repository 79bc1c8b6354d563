import json
import os

import pytest
from commands import assert_clean, run_command
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=120, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """The models really run, and no test reaches a judge that the user has set up."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GROUNDING_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in [name for name in os.environ if name.startswith("GROUNDING_JUDGE")]:
            patch.delenv(name)
        patch.delenv("PYTHONWARNDEFAULTENCODING", raising=False)  # other processes would print every library's lapses
        yield


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's verdicts or a real pyproject.toml."""
    monkeypatch.setenv("GROUNDING_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def grounding():
    """Run the command in a process of its own."""

    def run(*arguments, stdin=None, before=None):
        done = run_command(list(map(str, arguments)), stdin or "", before)
        assert_clean(done.stderr)
        return done

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(rows, name="answers.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    return write
