"""Mesa forgives what other drivers do not, so the reference compiler has the last word."""

import shutil
import subprocess

import pytest

from inner_landscapes.paint.context import shader_source
from tests.harness.commands import ROOT

STAGES = sorted(p.name for p in (ROOT / "shaders").iterdir() if p.suffix in (".vert", ".frag"))

pytestmark = pytest.mark.skipif(not shutil.which("glslangValidator"), reason="needs glslang-tools")


def validated(folder, sources):
    for name, source in sources.items():
        (folder / name).write_text(source)
    line = ["glslangValidator", "-l", *sources]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("name", STAGES)
def test_each_shader_is_glsl_330_core_and_links_with_its_vertex_stage(name, tmp_path):
    own = name.replace(".frag", ".vert")
    sources = {one: shader_source(one) for one in (own if own in STAGES else "cover.vert", name)}
    assert all(source.startswith("#version 330 core\n") for source in sources.values())
    assert not any("#extension" in source for source in sources.values())
    result = validated(tmp_path, sources)
    assert (result.returncode, "WARNING" in result.stdout) == (0, False), result.stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [("* u_brightness", "* fma(u_brightness, 1.0, 0.0)"), ("in vec2 v_share", "in vec3 v_share")],
)
def test_a_later_function_or_a_mismatched_stage_is_refused(old, new, tmp_path):
    spoilt = shader_source("show.frag").replace("s, v_share)", "s, v_share.xy)").replace(old, new)
    sources = {"cover.vert": shader_source("cover.vert"), "show.frag": spoilt}
    assert validated(tmp_path, sources).returncode
