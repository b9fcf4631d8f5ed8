"""What the painter hears in a song, through the same analyser and with nothing painted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..analysis.drums import Drum
from ..analysis.gate import Gate
from ..analysis.mel import MEL_BINS, TICKS_PER_SECOND, ZOOM_BINS, Analyser, filter_bank, log_power
from ..analysis.music import Music, MusicTracker
from ..audio.file import SoundFile
from ..output.hearing_sheet import hearing_sheet
from ..support.arrays import Floats
from ..support.files import check_ending
from ..support.logs import Progress, unwatched
from ..support.saving import Outputs


@dataclass
class Heard:
    """Each list is of seconds from the song's start."""

    tempo: float | None = None  # in beats a minute, or None if it has no steady beat
    beats: list[float] = field(default_factory=list)
    bars: list[float] = field(default_factory=list)
    kicks: list[float] = field(default_factory=list)
    snares: list[float] = field(default_factory=list)
    hats: list[float] = field(default_factory=list)
    sections: list[float] = field(default_factory=list)
    drops: list[float] = field(default_factory=list)
    notes: list[tuple[float, float]] = field(default_factory=list)  # with the MIDI pitch
    seconds: float = 0.0


class Transcript:
    """Gathers each tick's events, and if asked its Mel frame and its form, for a sheet."""

    def __init__(self, *, keeps_frames: bool = False) -> None:
        self.heard, self._keeps_frames, self._ticks = Heard(), keeps_frames, 0
        self.frames: list[Floats] = []  # the log powers, then the build and the breakdown
        self._tempi: list[float] = []

    def add(self, music: Music, mel: Floats) -> None:
        self._ticks += 1
        heard, now, beat = self.heard, self._ticks / TICKS_PER_SECOND, music.beat

        def note(times: list[float], later: float = 0) -> None:
            times.append(round(max(now + later, 0), 3))

        if beat.due is not None:
            self._tempi.append(beat.tempo)
            for times in (heard.beats, heard.bars)[: 1 + beat.starts_bar]:
                note(times, beat.due)
        for hit in music.hits:
            note(
                {Drum.KICK: heard.kicks, Drum.SNARE: heard.snares, Drum.HAT: heard.hats}[hit.drum],
                -hit.ago,
            )
        for times in (heard.sections, heard.drops)[: music.form.is_section + music.form.is_drop]:
            note(times, 0 if music.form.is_drop else beat.due or 0)
        if music.note and music.note.is_new:
            heard.notes.append((round(now, 3), music.note.pitch))
        heard.seconds = round(now, 3)
        if self._keeps_frames:
            form = music.form.build, music.form.breakdown
            self.frames.append(np.append(log_power(mel), form).astype(np.float16))

    def finished(self) -> Heard:
        """A few stray beats are no tempo."""
        if len(self._tempi) >= 8:
            tempi = np.array(self._tempi)  # each weighs as long as its beat lasts
            median = np.percentile(tempi, 50, method="inverted_cdf", weights=1 / tempi)
            self.heard.tempo = round(float(median), 1)
        return self.heard


def transcribe(song: SoundFile, transcript: Transcript, progress: Progress = unwatched) -> Heard:
    analyser = Analyser(filter_bank(MEL_BINS), filter_bank(ZOOM_BINS))
    gate, tracker, done = Gate(), MusicTracker(), 0
    for block in song.mono():
        for tick in analyser.feed(block):
            gate.update(tick)
            transcript.add(
                tracker.update(tick, (), gate.is_open(tick.levels_db[0], None), None), tick.mel
            )
        if done < (done := int(transcript.heard.seconds)):
            progress(done, max(round(song.stated_seconds), done) if song.stated_seconds else None)
    return transcript.finished()


def listen(
    song: str | Path,
    sheet: str | Path | None = None,
    *,
    channels: Sequence[int] = (),
    force: bool = False,
    progress: Progress = unwatched,
) -> Heard:
    """The tempo, beats, bars, drums, notes and sections of a sound file, as they are heard live.

    They are also drawn over the spectrogram, if a PNG is named as the `sheet`.
    """
    file, transcript = SoundFile(Path(song), channels), Transcript(keeps_frames=bool(sheet))
    if not sheet:
        return transcribe(file, transcript, progress)
    check_ending("--out", Path(sheet), (".png",))
    with Outputs([file.path], force=force) as outputs:
        draft, heard = outputs.claim(Path(sheet)), transcribe(file, transcript, progress)
        title = f"{heard.tempo:g} beats a minute" if heard.tempo else "No steady beat"
        frames = np.reshape(transcript.frames, (-1, MEL_BINS + 2))
        hearing_sheet(frames, vars(heard), heard.notes, title).save(draft)
    return heard
