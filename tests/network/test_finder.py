import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from inner_landscapes import LandscapeError, Recipe, load_piece, train_piece
from inner_landscapes.network.finder import find
from inner_landscapes.picture.framing import overlaps, shares_seen
from inner_landscapes.picture.subjects import Kind
from tests.harness.commands import ROOT
from tests.harness.painting import landscape
from tests.harness.pictures import MONA_LISAS_FACE, painting, titled


def edges(findings, kind):
    return np.reshape([subject[1:5] for subject in findings.of_kind(kind)], (-1, 4))


@pytest.mark.parametrize("seen", [(0, 0, 1, 1), (0.25, 0.05, 0.7, 0.4), (-1.2, -0.3, 1.1, 1)])
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_face_is_found_at_any_size_and_in_grey(seen, mode):
    whole = painting("nostalgia").convert(mode).convert("RGB")
    corner, far = np.reshape(seen, (2, 2))
    found = edges(find(whole.crop(tuple(np.multiply(seen, whole.size * 2)))), Kind.FACE)
    true = (MONA_LISAS_FACE.reshape(2, 2) - corner) / (far - corner)
    assert overlaps(found[:1], true.ravel()) > 0.45


def test_a_title_is_found_and_a_landscape_has_none_nor_any_face():
    cover, title = titled(field := painting("joy"), down=0.85)
    assert shares_seen(edges(find(cover), Kind.LETTERING)[:1], title[None]) > 0.85
    plain = find(field)
    assert (plain.of_kind(Kind.FACE, Kind.LETTERING), len(plain.of_kind(Kind.DETAIL)) > 2) == (
        [],
        True,
    )


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (3000, 3), (40, 30)])
def test_a_blank_picture_of_any_shape_has_no_face_or_lettering(size):
    assert find(Image.new("RGB", size)).of_kind(Kind.FACE, Kind.LETTERING, Kind.EMBLEM) == []


def test_all_of_a_logo_is_one_subject_though_it_touches_its_edges():
    pen = ImageDraw.Draw(logo := Image.new("RGB", (300, 200), "white"))
    pen.circle((60, 100), 62, "navy")
    pen.regular_polygon((220, 60, 62), 3, fill="red")
    assert edges(find(logo), Kind.EMBLEM).ravel() == pytest.approx([0, 0, 0.91, 0.81], abs=0.02)


def test_an_older_checkpoint_has_its_findings_worked_out():
    checkpoint = load_piece(ROOT / "tests/stored/grid.toml").checkpoint
    assert (checkpoint.found, bool(checkpoint.findings.subjects)) == (None, True)


def test_a_mask_is_kept_in_the_checkpoint_and_one_beside_the_preset_replaces_it(tmp_path):
    landscape((96, 72)).save(tmp_path / "a.png")
    (mask := Image.new("L", (48, 36))).paste(255, (0, 0, 12, 18))
    mask.save(tmp_path / "a.mask.png")
    train_piece(tmp_path / "a.png", tmp_path / "b.toml", recipe=Recipe(steps=2))

    def protected():
        return edges(load_piece(tmp_path / "b.toml").checkpoint.findings, Kind.MASK).ravel()

    assert protected() == pytest.approx([0, 0, 0.25, 0.5], abs=0.02)
    ImageOps.mirror(mask).save(tmp_path / "b.mask.png")
    assert protected() == pytest.approx([0.75, 0, 1, 0.5], abs=0.02)
    mask.resize((36, 48)).save(tmp_path / "b.mask.png")
    with pytest.raises(LandscapeError, match=r"b\.mask\.png has another shape"):
        protected()
