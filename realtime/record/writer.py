"""Writes a take as it happens, so that whatever ends the program, the take opens."""

import hashlib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from numpy.lib import format as npy

from ..control.request import FrameRequest
from ..network.checkpoint import checkpoint_bytes
from ..output.video import sound_frame
from ..support.arrays import Floats
from ..support.state import State
from . import format as take
from .format import Frame, Header, PieceChange


@dataclass(frozen=True)
class Painted:
    """One frame of a performance."""

    request: FrameRequest
    slot: int
    heard: Floats
    stereo: Floats


class TakeWriter:
    def __init__(self, folder: Path, header: Header, state: State, sound_rate: int) -> None:
        """`state` is the engine's before the first frame."""
        self._folder, self._sound_rate = folder, sound_rate
        self._request: FrameRequest | None = None
        self._samples = 0
        (folder / take.HEADER).write_text(header.model_dump_json(indent=2), encoding="utf-8")
        canvas = state.pop(take.CANVAS_KEY)
        with (folder / take.CANVAS).open("wb") as file:  # `np.save` would not name a full disk
            npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(canvas))
            file.write(canvas.data)
        np.savez(folder / take.STATE, allow_pickle=False, **state)
        with ExitStack() as files:
            self._frames = files.enter_context((folder / take.FRAMES).open("wb"))
            self._heard = files.enter_context((folder / take.HEARD).open("wb"))
            # Until it is closed its header gives no length, which readers take as "to the end".
            options = {"rf64": "auto", "flush_packets": "1"}
            path = str((folder / take.SOUND).absolute())
            self._sound = files.enter_context(av.open(path, "w", options=options))
            self._stream = self._sound.add_stream("pcm_f32le", sound_rate, layout="stereo")
            self._files = files.pop_all()

    def write(self, painted: Painted) -> None:
        """The frame's line goes last, so that all it refers to is there."""
        frame = Frame(slot=painted.slot, samples=len(painted.heard), work=painted.request.work)
        self._note_events(frame, painted.request)
        if len(painted.stereo):
            block = sound_frame(painted.stereo, self._sound_rate, self._samples)
            self._sound.mux(self._stream.encode(block))
            self._samples += len(painted.stereo)
        self._heard.write(painted.heard.astype(take.HEARD_TYPE).tobytes())
        self._heard.flush()
        self._frames.write(frame.model_dump_json(exclude_defaults=True).encode() + b"\n")
        self._frames.flush()

    def close(self) -> None:
        self._files.close()

    def _note_events(self, frame: Frame, request: FrameRequest) -> None:
        before, self._request = self._request, request
        if before is None or request.piece.checkpoint is not before.piece.checkpoint:
            copy = self._keep(checkpoint_bytes(request.piece.checkpoint), ".safetensors")
            name = request.piece.name.encode(errors="replace").decode()
            frame.piece = PieceChange(name=name, checkpoint=copy)
        if before is None or request.piece.preset != before.piece.preset:
            frame.preset = self._keep(request.piece.preset.encode(), ".toml")
        known = dict(before.piece.settings) if before else {}
        frame.settings = {name: v for name, v in request.piece.settings if v != known.get(name)}
        if request.blackout != bool(before and before.blackout):
            frame.blackout = request.blackout
        if request.frozen != bool(before and before.frozen):
            frame.freeze = request.frozen
        frame.clear, frame.shed = request.clear, request.shed
        frame.beat, frame.balance = request.beat, request.balance

    def _keep(self, content: bytes, suffix: str) -> str:
        """From memory, since the file may have changed since. Each content is kept once."""
        path = self._folder / (hashlib.sha256(content).hexdigest()[:16] + suffix)
        if not path.exists():
            path.write_bytes(content)
        return path.name
