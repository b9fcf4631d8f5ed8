"""Scores played by FluidSynth on a General MIDI SoundFont."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..audio.source import USUAL_RATE
from ..errors import LandscapeError
from ..support.arrays import Floats
from ..support.files import check_readable
from .score import Note, Part, Score

RATE = USUAL_RATE  # which a show plays at
TAIL_SECONDS = 2.0  # for the last notes and the room to die away
GAIN = 5.0  # over FluidSynth's own, which leaves room for an orchestra
PATIENCE_SECONDS = 120
# Each phrase starts it afresh, so it loads only the samples that the phrase needs.
OPTIONS = "-o", "synth.reverb.room-size=0.7", "-o", "synth.dynamic-sample-loading=1"
REMEDY = {
    "darwin": "Install fluid-synth with Homebrew, and name a SoundFont with --soundfont.",
    "win32": "Put FluidSynth's bin folder on the PATH, and name a SoundFont with --soundfont.",
}.get(sys.platform, "On Debian or Ubuntu, install fluidsynth and fluid-soundfont-gm.")


class Synth:
    """Making one tries it. With no `soundfont`, FluidSynth takes the system's."""

    def __init__(self, soundfont: Path | None = None, rate: int = RATE) -> None:
        if soundfont:
            check_readable(soundfont, "SoundFont")
        self._soundfont, self._rate = soundfont, rate
        trial = Score(120, 1, [Part(0, 0, 0, 100, 64, 0)], [Note(0, 60, 0, 1, 100)])
        if np.abs(self.play(trial)).max() < 1e-4:
            raise LandscapeError(
                f"{soundfont} is not a General MIDI SoundFont. Name another."
                if soundfont
                else f"FluidSynth has no SoundFont. Name a General MIDI one. {REMEDY}"
            )

    def play(self, score: Score) -> Floats:
        """[samples, 2], with TAIL_SECONDS after the score's end."""
        sound = np.zeros((round((score.seconds + TAIL_SECONDS) * self._rate), 2), np.float32)
        if score.notes:
            longer = replace(score, length=score.length + TAIL_SECONDS * score.tempo / 60)
            played = self._run(longer)[: len(sound)]
            sound[: len(played)] = played
        return sound

    def stream(self, scores: Iterable[Score]) -> Iterator[Floats]:
        """A block for each score, with the tail of the last ringing into it."""
        tail: Floats = np.zeros((0, 2), np.float32)
        for score in scores:
            sound = self.play(score)
            sound[: len(tail)] += tail
            block, tail = np.split(sound, [round(score.seconds * self._rate)])
            yield np.tanh(GAIN * block)  # which rounds off the rare peak of many lines together

    def _run(self, score: Score) -> Floats:
        with TemporaryDirectory() as folder:
            midi, raw = Path(folder, "score.mid"), Path(folder, "sound.raw")
            score.midi().save(midi)
            line = ["fluidsynth", "-niq", *OPTIONS, "-r", str(self._rate), "-O", "float"]
            # Without this option, the default would stand in silently for a file that is no font.
            alone = ["-o", "synth.default-soundfont="]
            font = [*alone, str(self._soundfont.absolute())] if self._soundfont else []
            try:
                subprocess.run(
                    [*line, "-T", "raw", "-F", raw, *font, midi],
                    capture_output=True,
                    check=True,
                    timeout=PATIENCE_SECONDS,
                    # Out of the reach of the terminal's Ctrl-C; on Windows, with no console at all.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except FileNotFoundError:
                raise LandscapeError(f"Composing needs the program fluidsynth. {REMEDY}") from None
            except subprocess.SubprocessError:
                raise LandscapeError(
                    "FluidSynth failed. Check the SoundFont and the disk."
                ) from None
            return np.fromfile(raw, np.float32).reshape(-1, 2)
