"""Makes the shards of examples, in as many processes as there are cores."""

import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from inner_landscapes.audio.file import SoundFile
from inner_landscapes.support.arrays import Floats
from inner_landscapes.support.processes import PROCESSES
from tools.train.rhythm import arrangements, clips, examples, instruments, recordings

PERFORMED_SHARDS, RECORDED_SHARDS = 38, 16
FIRST_ROCK_SHARD = 24
PERFORMANCES, SPEECHES = 110, 8  # in a shard
FONTS = "sf2/FluidR3_GM.sf2", "sf2/TimGM6mb.sf2", "sf3/MuseScore_General_Lite.sf3"
DRUM_FONTS = "sf2/Black_Pearl_4_LV2.sf2", "sf2/Red_Zeppelin_4_LV2.sf2"
MUSIC = "games/hedgewars", "games/supertux2", "games/supertuxkart", "games/wesnoth", "games/xmoto"
MUSIC_TOO = "hyperrogue", "scummvm/drascula"
BROKEN = "hr-savino"  # FFmpeg cannot read these
LEAST_SONG_BYTES = 700_000
LONGEST_SONG = 150 * 22_050


def make(share: Path, wheel: Path, work: Path) -> None:
    """Shards that are there already are kept."""
    if not (work / "sources.pickle").exists():
        random = np.random.default_rng(0)
        fonts = [share / "sounds" / font for font in (*FONTS, *DRUM_FONTS)]
        lines = random.permutation(
            sorted(map(str, share.glob("games/fillets-ng/sound/*/cs/*.ogg")))
        )
        speech = np.concatenate([_read(Path(line)) for line in lines[:500]])
        shots = instruments.gather_shots(share, fonts, random)
        played = sorted(share.glob("games/fretsonfire/**/guitar.ogg"))
        guitars = np.concatenate([_read(path)[:LONGEST_SONG] for path in played])
        sources = clips.Sources(arrangements.gather(share, random), shots, speech, guitars)
        (work / "sources.pickle").write_bytes(pickle.dumps(sources))
    with ProcessPoolExecutor(mp_context=PROCESSES) as pool:
        list(pool.map(partial(_recorded, share, wheel, work), range(RECORDED_SHARDS)))
        list(pool.map(partial(_performed, share, work), range(PERFORMED_SHARDS)))


def _performed(share: Path, work: Path, shard: int) -> None:
    if not (path := work / f"performed-{shard:02}.npz").exists():
        random, font = np.random.default_rng(shard), share / "sounds" / FONTS[shard % len(FONTS)]
        sources = pickle.loads((work / "sources.pickle").read_bytes())
        music = clips.performed(
            sources, font, PERFORMANCES, random, is_rock=shard >= FIRST_ROCK_SHARD
        )
        examples.store(
            [*music, *(clips.spoken(sources.speech, random) for _ in range(SPEECHES))], path
        )


def _recorded(share: Path, wheel: Path, work: Path, shard: int) -> None:
    if not (path := work / f"recorded-{shard:02}.npz").exists():
        torch.set_num_threads(1)
        random, teacher = np.random.default_rng(shard), recordings.Teacher(wheel)
        files = sorted(
            file for folder in (*MUSIC, *MUSIC_TOO) for file in (share / folder).rglob("*.ogg")
        )
        songs = [file for file in files if file.stat().st_size > LEAST_SONG_BYTES]
        songs = [song for song in songs[shard::RECORDED_SHARDS] if not re.search(BROKEN, song.name)]
        sounds = (_read(song)[:LONGEST_SONG] for song in songs)
        examples.store((c for s in sounds for c in recordings.clips_of(s, teacher, random)), path)


def _read(path: Path) -> Floats:
    return np.concatenate([*SoundFile(path).mono()])
