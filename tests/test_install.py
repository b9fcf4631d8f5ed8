"""What an installation needs on other systems, and in years to come."""

import importlib
import plistlib
import re
import sys

import pytest

from inner_landscapes import LandscapeError, network
from inner_landscapes.compose import hub
from tests.harness.commands import ROOT


def test_nothing_is_timed_by_the_clock_that_is_coarse_on_windows():
    sources = (ROOT / "realtime").rglob("*.py")
    assert [path for path in sources if b"monotonic" in path.read_bytes()] == []


@pytest.mark.skipif(sys.platform == "win32", reason="where the runtime is there")
def test_a_missing_visual_cpp_runtime_is_named(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(LandscapeError, match=r"Visual C\+\+ runtime"):
            importlib.reload(network)


def test_the_launchd_recipe_finds_homebrews_programs_and_has_a_folder_to_write_in():
    page = (ROOT / "docs/galleries.md").read_text(encoding="utf-8")
    job = plistlib.loads(re.search(r"```xml\n(.*?)```", page, re.S)[1].encode())
    assert "/opt/homebrew/bin" in job["EnvironmentVariables"]["PATH"].split(":")
    assert job["ProgramArguments"][-1].startswith(job["WorkingDirectory"])


def test_a_hub_model_is_the_revision_that_mood_models_were_learned_with(
    encoder, tmp_path, monkeypatch
):
    """The hub's cache names a folder for each revision, and notes which is the newest."""
    cached = tmp_path / "models--facebook--dinov2-small"
    for revision in (encoder.name, "f" * 40):
        (cached / "snapshots" / revision).mkdir(parents=True)
        for name in hub.FILES:
            (cached / "snapshots" / revision / name).touch()
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text("f" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    _, weights = hub.fetched("facebook/dinov2-small", None, "", "")
    assert weights.parent == cached / "snapshots" / hub.REVISIONS["facebook/dinov2-small"]
