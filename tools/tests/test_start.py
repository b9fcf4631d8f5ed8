"""The start script, the lock, and what the docs say of them."""

import os
import re
import signal
import subprocess
import sys
import tomllib
from collections import namedtuple

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.harness.commands import LINUX, ROOT
from tools import start

Version = namedtuple("Version", "major minor")


@pytest.fixture
def pretend(monkeypatch):
    """The answers of `platform` and `sysconfig` on a system that is not here."""

    def to_be(system, minor, macos="14.5"):
        is_mac = system.startswith("macosx")
        monkeypatch.setattr(start.platform, "system", lambda: "Darwin" if is_mac else "Windows")
        monkeypatch.setattr(start.platform, "machine", lambda: system.partition("-")[2])
        monkeypatch.setattr(start.platform, "mac_ver", lambda: (macos, (), ""))
        monkeypatch.setattr(start.sysconfig, "get_platform", lambda: system)
        python = {"version_info": Version(3, minor), "maxsize": 2**63, "exit": sys.exit}
        monkeypatch.setattr(start, "sys", type("System", (), python))

    return to_be


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        (("macosx-x86_64", 12), "Intel Macs"),
        (("macosx-arm64", 12, "13.6"), "macOS 14 or later, not 13.6"),
        (("win-arm64", 13), "Use the x64 Python"),
        (("win32", 13), "64-bit"),
        (("win-amd64", 15), "Python 3.11 to 3.14 on this system, not 3.15"),
        (("linux-x86_64", 10), "Python 3.11 to 3.15"),
    ],
)
def test_where_it_cannot_be_installed_one_line_comes_before_anything_else(
    pretend, monkeypatch, system, cause
):
    pretend(*system)
    monkeypatch.setattr(start, "subprocess", None)
    with pytest.raises(SystemExit, match=cause):
        start.main([])


@pytest.mark.parametrize("system", [("macosx-arm64", 14, "26.0"), ("win-amd64", 11)])
def test_a_supported_system_is_let_through(pretend, system):
    pretend(*system)
    assert start.obstacle() == ""


AS_ON_WINDOWS = """
import sys, types, start
start.os, start.PYTHON = types.SimpleNamespace(name="nt"), sys.argv[1]
start.make_environment = start.install_system_packages = lambda *_: None
start.main([])
"""


@LINUX
def test_where_the_script_stays_as_a_parent_ctrl_c_lets_the_program_finish(tmp_path):
    """A Windows console sends Ctrl-C to each of its processes, as a signal to a group does."""
    program = tmp_path / "program"
    program.write_text("#!/bin/sh\ntrap 'sleep 1; echo done; exit' INT\necho ready\nread _")
    program.chmod(0o755)
    line = ["env", "--default-signal", sys.executable, "-c", AS_ON_WINDOWS, program]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(line, cwd=ROOT / "tools", start_new_session=True, **pipes) as script:
        script.stdout.readline()
        os.killpg(script.pid, signal.SIGINT)
        assert (script.stdout.read(), script.stderr.read()) == (b"done\n", b"")


def test_the_docs_table_names_the_pythons_that_the_script_allows():
    page = (ROOT / "docs/install.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (?:Linux|macOS|Windows)[^|]*\| 3\.(\d+) to 3\.(\d+)", page, re.M)
    assert [range(int(a), int(b) + 1) for a, b in rows] == list(start.PYTHONS.values())


@pytest.mark.parametrize("minor", range(11, 16))
def test_the_lock_has_one_version_of_each_dependency_for_each_python(minor):
    python = {"python_full_version": f"3.{minor}.0", "python_version": f"3.{minor}"}
    lines = start.LOCK.read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"]):
        named = [pin for pin in pins if pin.name == canonicalize_name(wanted.name)]
        (pin,) = (pin for pin in named if not pin.marker or pin.marker.evaluate(python))
        assert str(pin.specifier).removeprefix("==") in wanted.specifier
