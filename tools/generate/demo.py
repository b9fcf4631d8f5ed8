"""Write the demo track: sixteen bars in D major, played by FluidSynth on the FluidR3 SoundFont.

    python -m tools.generate.demo [SOUNDFONT]

Needs the fluidsynth program and the font (Debian: fluidsynth, fluid-soundfont-gm).
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from inner_landscapes.compose.score import Note, Part, Score
from inner_landscapes.compose.synth import Synth

TRACK = Path(__file__).parents[2] / "realtime/audio/demo.ogg"
SOUNDFONT = "/usr/share/sounds/sf2/FluidR3_GM.sf2"
RATE = 44_100
BEATS_PER_MINUTE = 96
SECONDS = 40

PIANO, STRINGS, HARP, BASS, HORNS, VIOLINS, BELLS, DRUMS = 0, 1, 2, 3, 4, 5, 6, 9
# Each channel's General MIDI program, volume and pan.
PARTS = {
    PIANO: (0, 112, 60),
    STRINGS: (49, 84, 44),
    HARP: (46, 96, 92),
    BASS: (32, 116, 64),
    HORNS: (60, 88, 36),
    VIOLINS: (48, 100, 80),
    BELLS: (8, 76, 100),
    DRUMS: (0, 108, 64),
}
KICK, RIM, SNARE, HAT, CRASH = 36, 37, 38, 42, 49
TOMS = (50, 48, 47, 45, 43, 41)

HUSH, BUILD, BEAT, CLIMAX, CLOSE = range(3), range(3, 7), range(7, 11), range(11, 14), range(14, 16)
# Bars and decibels. Without it the hush is lost on a laptop's speakers.
FADER = {3: 8, 4: 4, 7: 2, 10.9: 2, 11: 0, 14.2: 0, 15: 7}
# A bass note, then a close voicing.
CHORDS = {
    "D": (38, 57, 62, 66),
    "D/F#": (42, 57, 62, 69),
    "Em": (40, 55, 59, 64),
    "G": (43, 55, 59, 62),
    "A": (45, 57, 61, 64),
    "Bm": (47, 54, 59, 62),
}
HARMONY = ("D", "Bm", "G", "Em", "D/F#", "G", "A", "Bm", "G", "D", "A", "D", "G", "A", "G", "D")
# For each bar, pitches and their lengths in beats.
TUNE = (
    ((78, 1.5), (76, 0.5), (74, 1), (69, 1)),
    ((71, 1.5), (74, 0.5), (78, 2)),
    ((79, 1.5), (78, 0.5), (74, 2)),
    ((76, 1.5), (78, 0.5), (79, 1), (71, 1)),
    ((74, 1.5), (76, 0.5), (78, 1), (81, 1)),
    ((79, 1.5), (81, 0.5), (83, 1), (79, 1)),
    ((81, 2), (76, 1), (73, 1)),
    ((74, 0.75), (78, 0.75), (83, 1), (81, 0.5), (78, 1)),
    ((79, 0.75), (78, 0.75), (74, 1), (71, 0.5), (74, 1)),
    ((78, 0.75), (81, 0.75), (86, 1), (81, 0.5), (78, 1)),
    ((76, 1.5), (78, 0.5), (79, 1), (81, 1)),
    ((86, 1.5), (85, 0.5), (86, 1), (81, 1)),
    ((83, 1.5), (86, 0.5), (91, 1), (90, 1)),
    ((88, 2), (85, 1), (81, 1)),
    ((79, 1.5), (78, 0.5), (76, 2)),
    ((74, 4),),
)


def bar_of(bar: int) -> Iterator[Note]:
    """Timed from the bar's start."""
    bass, *chord = CHORDS[HARMONY[bar]]
    force = float(np.interp(bar, [2, 6, 10, 11, 13, 14, 15], [56, 84, 90, 108, 112, 60, 52]))
    beat = 0.0
    for pitch, beats in TUNE[bar]:
        yield Note(PIANO, pitch, beat, beats, force + 10)
        if bar in CLIMAX:
            yield Note(VIOLINS, pitch, beat, beats, force)
            yield Note(HORNS, pitch - 24, beat, beats, force - 6)
            yield Note(BELLS, pitch, beat, beats, force - 20)
        beat += beats

    ripple = [bass + 12, *chord, chord[0] + 12, *chord[::-1]]
    for eighth, pitch in enumerate(ripple[: 4 if bar == CLOSE[-1] else 8]):
        yield Note(PIANO, pitch, eighth / 2, 1.5 if bar in BEAT else 4 - eighth / 2, force - 14)
    if bar not in HUSH and bar not in BEAT:
        for pitch in (bass, *chord):
            yield Note(STRINGS, pitch, 0, 3.95, force - 10)
    if bar in BUILD[1:] or bar in CLIMAX:
        for sixteenth in range(16):
            pitch = chord[sixteenth % 3] + 12 * (sixteenth % 8 // 3)
            yield Note(HARP, pitch, sixteenth / 4, 1, force - 24 + sixteenth)
    if bar in BEAT or bar in CLIMAX:
        for beat, beats, leap in ((0, 0.9, 0), (1.5, 0.4, 0), (2, 0.9, 0), (3.5, 0.4, 12)):
            yield Note(BASS, bass + leap, beat, beats, force + 10)
    yield from drums_of(bar, force)


def drums_of(bar: int, force: float) -> Iterator[Note]:
    hits: list[tuple[int, float, float]] = []
    if bar in BUILD[2:]:
        hits += [(KICK, beat, force - 14) for beat in (0, 2)] + [(RIM, 3, force - 20)]
    if bar in BEAT or bar in CLIMAX:
        hits += [(KICK, beat, force + 25) for beat in (0, 1.5, 2)]
        hits += [(SNARE, beat, force + 15) for beat in (1, 3)]
        hits += [(HAT, eighth / 2, force - 15 - 15 * (eighth % 2)) for eighth in range(8)]
    if bar in (BUILD[-1], BEAT[-1], CLIMAX[-1]):
        hits += [(tom, 2.5 + n / 4, force - 10 + 4 * n) for n, tom in enumerate(TOMS)]
    if bar in (BEAT[0], *CLIMAX, CLOSE[0]):
        hits.append((CRASH, 0, force))
    return (Note(DRUMS, pitch, beat, 0.2, velocity) for pitch, beat, velocity in hits)


def score() -> Score:
    random = np.random.default_rng(1)
    parts = [
        Part(channel, 0, *sound, reverb=30 if channel in (BASS, DRUMS) else 80)
        for channel, sound in PARTS.items()
    ]
    notes = [
        note._replace(time=4 * bar + note.time, velocity=note.velocity + random.normal(0, 3))
        for bar in range(len(HARMONY))
        for note in bar_of(bar)
    ]
    return Score(BEATS_PER_MINUTE, 4 * len(HARMONY), parts, notes)


def main(soundfont: str = SOUNDFONT) -> None:
    sound = Synth(Path(soundfont), RATE).play(score())[: SECONDS * RATE]
    bars = np.linspace(0, len(HARMONY), len(sound))
    sound *= 10 ** (np.interp(bars, list(FADER), list(FADER.values())) / 20)[:, None]
    sound *= 0.89 / np.abs(sound).max()
    sound[-RATE:] *= np.linspace(1, 0, RATE)[:, None] ** 2
    with soundfile.SoundFile(TRACK, "w", RATE, 2, compression_level=0.78) as file:
        file.title = "Inner Landscapes demo"
        for second in np.split(sound, SECONDS):  # libsndfile can crash on one long Vorbis write
            file.write(second)
    print(f"Wrote {TRACK.name}: {TRACK.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main(*sys.argv[1:])
