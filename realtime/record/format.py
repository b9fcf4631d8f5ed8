"""The take format: a folder beside the video. docs/recording.md describes it."""

import re
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.lib.recfunctions import assign_fields_by_name
from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt

from ..analysis.stereo import BANDS, FULL, Balance
from ..output.video import SUFFIXES
from ..paint.run import Run
from ..support.state import State

FORMAT = 4  # format 1 lacks `shed`, and those before this were painted as `as_performed` says
SUFFIX = ".take"

HEADER = "take.json"
FRAMES = "frames.jsonl"
SOUND = "sound.wav"
HEARD = "heard.f32"
CANVAS = "canvas.npy"
STATE = "state.npz"

CANVAS_KEY, ANALYSIS_KEYS = "canvas.paint", "listener."  # in the engine's state
# What was true of the releases that did not yet save it.
FIRST_STATE = {"brush.size_names": np.array(["broad", "medium", "drift", "fine", "detail"])}

HEARD_TYPE = "<f4"
SOUND_SAMPLE_BYTES = 8  # two floats

Copy = Annotated[str, Field(pattern=r"^[0-9a-f]+\.(toml|safetensors)$")]  # a file in the take


class Header(BaseModel):
    format: int = FORMAT
    version: str  # of the program, and then the driver, on which strokes repeat exactly
    driver: str
    size: tuple[int, int]
    fps: tuple[Annotated[int, Field(gt=0)], Annotated[int, Field(gt=0)]]  # as a fraction
    seed: int

    @classmethod
    def of(cls, run: Run, version: str, driver: str) -> "Header":
        fps = run.frame_rate.as_integer_ratio()
        return cls(version=version, driver=driver, size=run.size, fps=fps, seed=run.seed)


class PieceChange(BaseModel):
    name: str
    checkpoint: Copy


def _whole(balance: Balance) -> Balance:
    if len(balance) not in (0, BANDS) or max(map(abs, balance), default=0) > FULL:
        raise ValueError(balance)
    return balance


class Frame(BaseModel):
    """One line of FRAMES, for each frame that was painted."""

    # What differs from the frame before. The first frame says everything.
    piece: PieceChange | None = None
    preset: Copy | None = None
    settings: dict[str, object] = {}
    blackout: bool | None = None
    freeze: bool | None = None
    clear: bool = False

    slot: Annotated[int, Field(ge=-1)]  # in the video. It is the last one's if it was not shown
    samples: NonNegativeInt  # of HEARD
    work: Annotated[float, Field(gt=0, le=240)] = 1  # in frames
    shed: Annotated[float, Field(ge=0, le=1)] = 0  # the share of the paint that was left out
    beat: Annotated[int, Field(ge=0, le=4)] | None = None  # as a frame's request has it
    balance: Annotated[Balance, AfterValidator(_whole)] = ()


def migrated(saved: State, blank: State) -> State:
    """Another release may save other keys, and other fields. Those in common carry over."""
    state = blank | {key: saved[key] for key in saved.keys() & blank.keys()}
    for key in (key for key, array in blank.items() if array.dtype.names):
        records, state[key] = state[key], np.zeros(state[key].shape, blank[key].dtype)
        assign_fields_by_name(state[key], records)
    return state


def as_performed(settings: dict[str, object], format: int) -> dict[str, object]:
    """What earlier releases did without a setting to say so."""
    if settings and format < 4:
        settings = settings | {"gestures": 0, "all_over": 1, "harmony": 0, "form": 0}
    if settings and format < 3:
        cropped = {"framing": "crop"} if settings.get("framing") == "fill" else {}
        settings = settings | cropped | {"view": "focus", "care": False}
    return settings


def take_of(video: Path) -> Path:
    return video.with_suffix(SUFFIX)


def videos_of(take: Path) -> list[Path]:
    named = (path for path in take.parent.iterdir() if path.stem == take.stem)
    return [path for path in named if path.suffix.lower() in SUFFIXES and path.is_file()]


def own_files(take: Path) -> list[Path]:
    """Those that a recording writes, and not what a user keeps with them."""
    names = HEADER, FRAMES, SOUND, HEARD, CANVAS, STATE
    copies = r"[0-9a-f]{16}\.(toml|safetensors)"
    return [p for p in take.glob("*") if p.name in names or re.fullmatch(copies, p.name)]
