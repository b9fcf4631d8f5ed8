"""A drum kit and a voice, made from seeds, whose every note is known."""

import numpy as np
from scipy.signal import butter, sosfilt

from inner_landscapes.analysis.mel import RATE


def drum(name):
    times, random = np.arange(RATE // 3) / RATE, np.random.default_rng(len(name))
    if name == "kick":
        return np.sin(2 * np.pi * (55 * times + 2.5 * (1 - np.exp(-40 * times)))) * np.exp(
            -16 * times
        )
    band, decay = {"snare": ((700, 8000), 20), "hat": ((6500, 10_800), 55)}[name]
    noise = sosfilt(
        butter(3, band, "bandpass", fs=RATE, output="sos"), random.normal(size=len(times))
    )
    body = 0.6 * np.sin(2 * np.pi * 200 * times) * (name == "snare")
    return (0.45 * noise + body) * np.exp(-decay * times) * (1 if name == "snare" else 0.4)


def voice(pitches, seconds):
    times = np.arange(round(seconds * RATE)) / RATE
    hertz = 440 * 2 ** ((np.atleast_1d(pitches) - 69) / 12)
    wave = sum(np.sin(2 * np.pi * n * each * times) / n**1.3 for each in hertz for n in range(1, 6))
    return (
        0.25
        * wave
        * np.exp(-1.5 * times)
        * np.minimum(np.minimum(times, seconds - times) / 0.012, 1)
    )


def mixed(seconds, events):
    """Stereo, from each event's time, its samples, and perhaps its pan from -1 to 1."""
    track = np.zeros((round(seconds * RATE), 2))
    for start, sound, *pan in events:
        part, angle = track[round(start * RATE) :][: len(sound)], (sum(pan) + 1) * np.pi / 4
        part += 0.5 * sound[: len(part), None] * np.round([np.cos(angle), np.sin(angle)], 9)
    return track


def groove_times(seconds, tempo):
    beats = np.arange(0.25, seconds - 0.3, 60 / tempo)
    hats = np.arange(0.25, seconds - 0.3, 30 / tempo)
    return {"beats": beats, "kick": beats[::2], "snare": beats[1::2], "hat": hats}


def groove(seconds, tempo=120):
    """A backbeat, under chords that change with each bar."""
    times = groove_times(seconds, tempo)
    hits = [(time, drum(name)) for name in ("kick", "snare", "hat") for time in times[name]]
    roots = np.resize([48, 53, 45, 55], len(bars := times["beats"][::4]))
    chords = [0.3 * voice(root + np.array([0, 7, 12, 16]), 240 / tempo) for root in roots]
    return mixed(seconds, [*hits, *zip(bars, chords, strict=True)])


def club_track():
    """A groove, a breakdown from 8 s, a build from 12 s and a drop at 20 s."""
    kicks = [
        (time, (0.9 if time < 8 else 1.8) * drum("kick"))
        for time in np.arange(0, 26, 0.5)
        if not 8 <= time < 20
    ]
    hats = [(time, drum("hat")) for time in np.arange(0.25, 26, 0.5) if not 8 <= time < 20]
    pads = [(time, 0.17 * voice([57, 60, 64], 2)) for time in range(0, 26, 2)]
    roll = [(time, 10 ** ((time - 21) / 7) * drum("snare")) for time in np.arange(12, 19.8, 0.125)]
    return mixed(26, [*kicks, *hats, *pads, *roll])


def share_found(wanted, found, within=0.05):
    return np.mean([np.abs(np.subtract(found, time)).min(initial=1) < within for time in wanted])
