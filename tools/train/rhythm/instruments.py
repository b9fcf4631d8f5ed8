"""Notes to sound: FluidSynth for the band, and a sampler for the drums."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

import mido
import numpy as np
from numpy.typing import NDArray
from scipy.signal import butter, sosfilt

from inner_landscapes.analysis.mel import RATE
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.support.arrays import Floats
from tools.train.rhythm.arrangements import DRUMS, NOTE

# Each drum's General MIDI notes, and the words that Hydrogen's kits name it by.
KIT = {
    "kick": ((35, 36), "kick|bass ?drum"),
    "snare": ((38, 40), "snare(?! roll)"),
    "clap": ((39,), "clap"),
    "stick": ((37,), "side stick|rim click|^stick"),
    "open": ((46,), r"(hat|hh).*\bop|op.*(hat|hh)"),
    "hat": ((42, 44), "hat|hh"),
    "ride": ((51, 53, 59), "^(paiste )?ride"),
    "crash": ((49, 52, 55, 57), "crash|china|splash|cymbal"),
    "tom": ((41, 43, 45, 47, 48, 50), "tom"),
}
DRUM_OF = {pitch: drum for drum, (pitches, _) in KIT.items() for pitch in pitches}
GM_KITS = 0, 8, 16, 24, 25, 32, 40
SHOT_SECONDS = 1.5

Shots = dict[str, list[list[Floats]]]  # by drum and by instrument, from the softest layer


def played(pieces: Sequence[NDArray[np.void]], seconds: float, font: Path) -> Floats:
    """[pieces, samples], from notes that are timed in seconds."""
    events, span = [], seconds + 0.5
    for index, notes in enumerate(pieces):
        for channel, program in {(n["channel"], n["program"]) for n in notes}:
            events.append((index * span, 0, [0xC0 + channel, program]))
        for start, end, channel, _, pitch, velocity in notes.tolist():
            if 0 <= start < seconds:
                end = min(max(end, start + 0.03), seconds)
                events.append((index * span + start, 2, [0x90 + channel, pitch, velocity]))
                events.append((index * span + end, 1, [0x80 + channel, pitch, 0]))
        events += [(index * span + seconds, 3, [0xB0 + channel, 120, 0]) for channel in range(16)]
    file, before = mido.MidiFile(ticks_per_beat=500), 0  # a tick is then a millisecond
    track = file.add_track()
    for time, _, message in sorted(events):
        track.append(mido.Message.from_bytes(message, time=round(1000 * time) - before))
        before = round(1000 * time)
    with tempfile.TemporaryDirectory() as folder:
        file.save(score := Path(folder, "score.mid"))
        options = "-qni", "-R0", "-C0", "-r", str(RATE), "-T", "raw", "-O", "float", "-F"
        line, count = ("fluidsynth", *options, "-", font, score), len(pieces) * round(span * RATE)
        # It plays on for as long as any voice sounds, which can be for ever.
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as synth:
            assert synth.stdout is not None
            sound = np.frombuffer(synth.stdout.read(8 * count), np.float32).reshape(-1, 2).mean(1)
            synth.kill()
    sound = np.pad(sound, (0, count - len(sound)))
    return sound.reshape(len(pieces), -1)[:, : round(seconds * RATE)]


def gather_shots(share: Path, fonts: Sequence[Path], random: np.random.Generator) -> Shots:
    shots: Shots = {drum: [] for drum in KIT}
    for drum, layers in _sampled(share):
        shots[drum].append(layers)
    wanted = [(kit, pitch) for kit in GM_KITS for pitch in DRUM_OF]
    notes = [np.array([(0.01, 1, DRUMS, kit, pitch, 110)], NOTE) for kit, pitch in wanted]
    for font in fonts:
        for (_, pitch), shot in zip(wanted, played(notes, SHOT_SECONDS, font), strict=True):
            if np.abs(shot).max() > 1e-3 and random.random() < 0.5:
                shots[DRUM_OF[pitch]].append([_trimmed(shot)])
    for drum in ("kick", "snare", "hat"):
        shots[drum] += [[_trimmed(_synthesised(drum, random))] for _ in range(12)]
    return shots


def _sampled(share: Path) -> Iterator[tuple[str, list[Floats]]]:
    """Of the kits that state a licence."""
    for path in sorted(share.glob("hydrogen/data/drumkits/*/drumkit.xml")):
        kit = ElementTree.parse(path).getroot()
        for instrument in kit.iterfind(".//{*}instrument") if kit.findtext("{*}license") else ():
            name = instrument.findtext("{*}name", "").lower()
            drum = next((d for d, (_, words) in KIT.items() if re.search(words, name)), None)
            files = [
                path.with_name(f.text) for f in instrument.iterfind(".//{*}filename") if f.text
            ]
            if drum and files:
                yield drum, [_trimmed(np.concatenate([*SoundFile(f).mono()])) for f in files[-6:]]


def _synthesised(drum: str, random: np.random.Generator) -> Floats:
    """As a drum machine makes it."""
    time, uniform = np.arange(RATE // 2) / RATE, random.uniform
    hertz = uniform(40, 65) if drum == "kick" else uniform(150, 260)
    sweep = uniform(1, 6) * (1 - np.exp(-uniform(20, 70) * time)) * (drum == "kick")
    body = np.sin(2 * np.pi * (hertz * time + sweep)) * np.exp(-uniform(7, 30) * time)
    if drum == "kick":
        return np.asarray(np.tanh(uniform(0.5, 4) * body))
    band = (
        (uniform(400, 1500), uniform(4000, 10_000))
        if drum == "snare"
        else (uniform(4500, 8000), 10_900)
    )
    noise = sosfilt(
        butter(3, band, "bandpass", fs=RATE, output="sos"), random.normal(size=len(time))
    )
    noise *= np.exp(-(uniform(12, 35) if drum == "snare" else uniform(25, 90)) * time)
    return np.asarray(noise + uniform(0, 1) * body * (drum == "snare"))


def _trimmed(shot: Floats) -> Floats:
    shot = shot / np.abs(shot).max()
    shot = shot[max(int((np.abs(shot) > 0.08).argmax()) - 10, 0) :][: int(SHOT_SECONDS * RATE)]
    return np.asarray((shot * np.minimum(np.arange(len(shot))[::-1] / 400, 1)).astype(np.float32))
