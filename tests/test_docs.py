import re

from inner_landscapes.show.file import read_show
from tests.harness.commands import ROOT


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], {})
    assert {"last.png", "clip.mp4"} <= {path.name for path in tmp_path.iterdir()}


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), (page.name, link)


def test_the_example_show_is_understood(tmp_path):
    text = (ROOT / "docs/galleries.md").read_text(encoding="utf-8")
    (tmp_path / "show.toml").write_text(re.search(r"```toml\n(.*?)```", text, re.S)[1])
    assert [entry.duration for entry in read_show(tmp_path / "show.toml").entries] == [None, 300]


def test_every_test_that_the_docs_name_exists():
    named = re.findall(r"`(test_\w+)`", (ROOT / "docs/developing.md").read_text(encoding="utf-8"))
    code = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("t*/**/test_*.py"))
    assert named
    assert [name for name in named if f"def {name}(" not in code] == []
