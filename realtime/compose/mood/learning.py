"""From a library's folders to a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...pieces.presets import bundled
from ...support.arrays import Floats, Pixels
from ...support.saving import Outputs
from ...support.terminal import progress_bar, warn
from ..sources import picture_at
from .encoders import Mood, learned
from .library import MoodFolder, mood_folders_in, read_each, whole_among
from .model import Model, model_bytes, thumbnail_of
from .picture_features import PictureEncoder
from .recognition import held_out_recognition
from .songs import song_features


@dataclass(frozen=True)
class Learned:
    model: Model
    folders: list[MoodFolder]  # with the files that could be read
    recognition: float | None
    moods_of_pieces: dict[str, str]  # for the bundled ones


def learn_into(library: Path, out: Path, weights: Path | None, force: bool) -> Learned:
    folders = mood_folders_in(library, out)
    inputs = [path for folder in folders for path in (*folder.pictures, *folder.songs)]
    with Outputs(inputs, force=force) as outputs:
        draft, encoder = outputs.claim(out), PictureEncoder(weights)
        outputs.protect(encoder.files)
        result = learn(library, folders, encoder)
        draft.write_bytes(model_bytes(result.model))
    return result


def learn(library: Path, folders: Sequence[MoodFolder], encoder: PictureEncoder) -> Learned:
    def look(path: Path) -> tuple[Floats, Pixels]:
        image = picture_at(path)
        return encoder.features(image), thumbnail_of(image)

    with progress_bar("Listening", warn) as progress:
        heard = read_each([p for s in folders for p in s.songs], song_features, progress)
    with progress_bar("Looking", warn) as progress:
        seen = read_each([p for s in folders for p in s.pictures], look, progress)
    read = [
        MoodFolder(
            s.folder, [p for p in s.pictures if p in seen], [p for p in s.songs if p in heard]
        )
        for s in folders
    ]
    read = whole_among(read, library)
    moods = [Mood([seen[p][0] for p in s.pictures], [heard[p] for p in s.songs]) for s in read]
    encoders = learned(moods)

    known = [*seen.values(), *map(look, bundled().values())]
    features, thumbnails = (np.array(column) for column in zip(*known, strict=True))
    model = Model(encoders, thumbnails, encoders.picture.embed(features))
    sounds = np.array([np.mean([encoders.song(song) for song in m.songs], 0) for m in moods])
    nearest = (model.embeddings[len(seen) :] @ sounds.T).argmax(1)
    names = {name: read[mood].folder.name for name, mood in zip(bundled(), nearest, strict=True)}
    return Learned(model, read, held_out_recognition(moods), names)
