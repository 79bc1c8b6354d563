import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from driving import serving
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]


def assert_same_app(page, process):
    expect(page.locator(".g-claim")).to_have_count(6)
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(247, 248, 250)")
    expect(page.get_by_text("Deploy")).to_have_count(0)
    assert {c.laddr.ip for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
    page.goto("about:blank")


def test_streamlit_run_gives_the_same_page_and_settings(visit):
    assert (ROOT / ".streamlit/config.toml").read_text("utf-8") == (
        ROOT / "grounding/ui/launch/.streamlit/config.toml"
    ).read_text("utf-8")
    with serving(script=ROOT / "app.py") as (address, process):
        assert_same_app(visit(address), process)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_runs_outside_the_checkout(way, visit, tmp_path):
    package = f"git+{ROOT.as_uri()}"
    if way == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True, capture_output=True)
        (package,) = tmp_path.glob("*.whl")
    elif not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, package],
        check=True,
        capture_output=True,
    )
    assert (site / "grounding/samples/batch.jsonl").exists()
    with serving(env={"PYTHONPATH": str(site)}, forked=False) as (address, process):
        assert_same_app(visit(address), process)
