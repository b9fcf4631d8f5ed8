import re
import shutil

import pytest

from inner_landscapes import LandscapeError, Settings, load_piece
from inner_landscapes.pieces.presets import bundled, preset_text, read_preset


def preset(tmp_path, text):
    (tmp_path / "a.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_preset(tmp_path / "a.toml")


def test_five_pieces_ship_and_are_found_in_any_case():
    assert set(bundled()) == {"joy", "calm", "anxiety", "nostalgia", "grief"}
    assert load_piece("Grief").name == "grief"


def test_a_copy_of_a_bundled_preset_works_anywhere(tmp_path, joy):
    shutil.copy(bundled()["joy"], tmp_path / "mine.toml")
    assert load_piece(tmp_path / "mine.toml").settings == joy.settings


def test_a_trained_piece_can_be_moved(trained, tmp_path, sun):
    for path in (trained.preset, trained.checkpoint):
        shutil.copy(path, tmp_path)
    assert load_piece(tmp_path / "sun.toml").checkpoint.header == sun.checkpoint.header


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path):
    assert preset(tmp_path, '\ufeffcheckpoint = "joy"\r\nzoom = 2\r\n').settings == Settings(zoom=2)


def test_capitals_and_windows_paths_are_understood(tmp_path):
    found = preset(tmp_path, "checkpoint = 'art\\a.safetensors'\nstyle = 'Classic'\nformat = '1'")
    assert (found.checkpoint, found.settings.style) == (tmp_path / "art/a.safetensors", "classic")


def test_a_written_preset_keeps_text_as_text_and_its_comments_are_the_defaults(tmp_path):
    about = 'a "b"\nzoom = 3 \\'
    text = preset_text("it's.safetensors", about, {"focus": (0.2, 0.3)})
    for variant in (text, re.sub(r"^# (\w+ = )", r"\1", text, flags=re.M)):
        found = preset(tmp_path, variant)
        assert (found.about, found.settings) == (about, Settings(focus=(0.2, 0.3)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('checkpoint = "joy"\nenergy = ', "line 2|end of document"),
        ('checkpoint = "joy"\nenergi = 1', "Did you mean 'energy'"),
        ('checkpoint = "joy"\nenergy = 9', "energy cannot be 9. It takes 0 to 4"),
        ('checkpoint = "joy"\nenergy = nan', "energy cannot be nan"),
        ('checkpoint = "joy"\nfocus = [0.5]', "2 numbers from 0 to 1"),
        ('checkpoint = "joy"\nformat = 3', "format 3"),
        ('chekpoint = "joy"', "Did you mean 'checkpoint'"),
        ('```toml\ncheckpoint = "joy"\n```', "line 1.*backticks"),
        ('checkpoint = "art\\new.safetensors"', "backslash"),
        ('checkpoint = "joy"\nenergy = 1\nenergy = 2', "line 3.*twice"),
        ("energy = 1", "names no checkpoint"),
        ('checkpoint = "joy"'.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_broken_preset_names_the_cause(tmp_path, text, cause):
    with pytest.raises(LandscapeError, match=cause):
        preset(tmp_path, text)


def test_settings_take_values_as_they_are_typed():
    parsing = {"focus": "0.1, 0.9", "zoom": "3", "flash_limit": "off", "gain_db": "-6"}
    assert Settings().changed(parsing) == Settings(
        focus=(0.1, 0.9), zoom=3, flash_limit=False, gain_db=-6
    )
