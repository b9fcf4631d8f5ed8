"""An OpenGL 3.3 context with no window, and programs built from `shaders/`."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from typing import Any, cast

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..errors import LandscapeError

GL_VERSION = 330
# Blend factors for premultiplied paint.
OVER = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
UNDER = moderngl.ONE_MINUS_DST_ALPHA, moderngl.ONE
NO_GL_REMEDY = "Update the graphics driver, or on Debian or Ubuntu install libegl1 and libgl1."


class HeadlessContext:
    """A context that is current only when asked, so that a program may hold several."""

    def __init__(self) -> None:
        options: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
        try:
            self._gl: moderngl.Context | None = moderngl.create_context(
                GL_VERSION, standalone=True, **options
            )
        except Exception as error:  # glcontext raises nothing narrower
            raise LandscapeError(f"OpenGL 3.3 is not available ({error}). {NO_GL_REMEDY}") from None
        keep_triton_out(self._gl)

    @contextmanager
    def current(self) -> Iterator[moderngl.Context]:
        if self._gl is None:
            raise LandscapeError("This painter is closed. Make a new one.")
        with self._gl:
            yield self._gl

    def close(self) -> None:
        """Free the context and all that was made in it."""
        if self._gl is not None:
            self._gl.release()
            self._gl = None


@contextmanager
def headless() -> Iterator[moderngl.Context]:
    with closing(HeadlessContext()) as context, context.current() as gl:
        yield gl


def keep_triton_out(gl: moderngl.Context) -> None:
    """Once Mesa has loaded its LLVM, importing triton, which has another, crashes the process.

    pip's usual torch for Linux brings triton, and imports it as training starts if it can.
    """
    if sys.platform == "linux" and "Mesa" in gl.info["GL_VERSION"]:
        cast(dict[str, object], sys.modules).setdefault("triton", None)


def shader_source(name: str) -> str:
    """A shader's text, with each `#include "file"` line replaced by that file."""
    text = (files("inner_landscapes.shaders") / name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda line: shader_source(line[1]), text, flags=re.M)


def set_uniforms(program: moderngl.Program, **values: object) -> None:
    """Set each `u_NAME`. One that the program lacks is a KeyError."""
    for name, value in values.items():
        cast(moderngl.Uniform, program[f"u_{name}"]).value = value


class Pass:
    """A program fed by an array of records. Field `name` is `a_name` going in, `v_name` out."""

    def __init__(
        self,
        gl: moderngl.Context,
        vertex: str,
        takes: np.dtype[np.void],
        *,
        fragment: str | None = None,
        gives: np.dtype[np.void] | None = None,
    ) -> None:
        """With `fragment`, `draw` makes a strip a record. With `gives`, `transform` a record."""
        self._gl = gl
        self._gives = gives
        self._program = gl.program(
            vertex_shader=shader_source(vertex),
            fragment_shader=fragment and shader_source(fragment),
            varyings=tuple(f"v_{name}" for name in _names(gives)),
        )
        self._input = gl.buffer(reserve=takes.itemsize, dynamic=True)
        self._output = gl.buffer(reserve=4, dynamic=True)
        used = [name for name in _names(takes) if f"a_{name}" in self._program]
        layout = " ".join(
            f"{takes[name].itemsize // 4}{'f4' if name in used else 'x4'}" for name in _names(takes)
        )
        per_record = layout + ("/i" if fragment else "")
        self._array = gl.vertex_array(
            self._program, [(self._input, per_record, *(f"a_{name}" for name in used))]
        )

    def set(self, **uniforms: object) -> None:
        set_uniforms(self._program, **uniforms)

    def transform(self, records: NDArray[np.void]) -> NDArray[np.void]:
        """Run the vertex shader once a record, and read back what it gives."""
        results = np.empty(len(records), self._gives)
        if len(records):
            self._upload(records)
            self._output.orphan(results.nbytes)
            self._array.transform(self._output, moderngl.POINTS, vertices=len(records))
            self._output.read_into(results.view(np.uint8))
        return results

    def draw(self, records: NDArray[np.void], vertices: int) -> None:
        if len(records):
            self._upload(records)
            _blend(self._gl, OVER)
            self._array.render(moderngl.TRIANGLE_STRIP, vertices=vertices, instances=len(records))

    def _upload(self, records: NDArray[np.void]) -> None:
        self._input.orphan(records.nbytes)
        self._input.write(records.tobytes())


class FullScreenPass:
    """A fragment shader run over the whole viewport."""

    def __init__(self, gl: moderngl.Context, fragment: str) -> None:
        self._gl = gl
        self._program = gl.program(shader_source("cover.vert"), shader_source(fragment))
        self._array = gl.vertex_array(self._program, [])

    def draw(self, blend: tuple[int, int] | None = None, **uniforms: object) -> None:
        set_uniforms(self._program, **uniforms)
        _blend(self._gl, blend)
        self._array.render(moderngl.TRIANGLE_STRIP, vertices=4)


def record(**widths: int) -> np.dtype[np.void]:
    """A record of 32-bit floats: `record(place=2, width=1)`."""
    return np.dtype([(name, "f4", () if n == 1 else (n,)) for name, n in widths.items()])


def _blend(gl: moderngl.Context, factors: tuple[int, int] | None) -> None:
    gl.enable_only(moderngl.BLEND if factors else moderngl.NOTHING)
    if factors:
        gl.blend_func = factors


def _names(dtype: np.dtype[np.void] | None) -> Sequence[str]:
    return () if dtype is None else dtype.names or ()
