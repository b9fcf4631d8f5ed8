"""Imports point one way: commands, drivers, the engine, parts."""

import ast
import re
import subprocess
import sys

import pytest

from tests.harness.commands import ROOT

LAYERS = [
    {"errors"},
    {"support"},
    {"analysis", "picture"},
    {"audio", "paint"},
    {"settings"},
    {"actions", "network"},
    {"engine", "pieces"},
    {"control"},
    {"output"},
    {"record", "compose"},
    {"show"},
    {"drivers"},
    {"cli"},
    {"__init__", "__main__"},
]
SOURCES = sorted(path.relative_to(ROOT / "realtime") for path in (ROOT / "realtime").rglob("*.py"))


def layer_of(name):
    return next(index for index, layer in enumerate(LAYERS) if name in layer)


def imports_of(source):
    """The names of the project's top-level parts, and of the libraries, that a file imports."""
    parts, libraries = set(), set()
    tree = ast.parse((ROOT / "realtime" / source).read_text(encoding="utf-8"))
    tree.body = [n for n in tree.body if not ast.unparse(n).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            libraries |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names = {node.module.split(".")[0]} if node.module else {a.name for a in node.names}
            if node.level == 0:
                libraries |= names
            elif node.level == len(source.parts):
                parts |= names
    return parts, libraries


def test_no_part_imports_one_above_it_and_only_the_networks_import_torch():
    for source in SOURCES:
        home = source.parts[0].removesuffix(".py")
        parts, libraries = imports_of(source)
        assert all(layer_of(part) < layer_of(home) for part in parts - {home}), source
        assert "torch" not in libraries or home in ("network", "compose"), source
        assert "compose" not in parts or home in ("drivers", "cli"), source


def test_only_the_engine_and_its_vocabulary_lie_loose():
    loose = {source.stem for source in SOURCES if len(source.parts) == 1}
    assert loose == {"__init__", "__main__", "actions", "engine", "errors", "settings"}


def test_no_test_imports_a_tool():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("*.py")}
    assert [p for p, text in sources.items() if re.search("^(from|import) tools", text, re.M)] == []


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("cli.main", {"torch", "numpy", "av", "moderngl", "pydantic", "inner_landscapes.compose"}),
        ("engine", {"av", "glfw", "sounddevice", "librosa"}),
        ("drivers.show", {"inner_landscapes.compose", "mido"}),
        ("compose.camera_input", {"transformers", "huggingface_hub"}),
        ("drivers.play", {"torch"}),
        ("drivers.offline", {"glfw", "sounddevice", "librosa"}),
    ],
)
def test_an_import_pulls_in_only_what_it_needs(module, unwanted):
    program = f"import sys, inner_landscapes.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not unwanted & set(loaded)
