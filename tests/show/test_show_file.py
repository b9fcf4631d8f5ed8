from datetime import datetime, timedelta
from fractions import Fraction

import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.pieces.presets import bundled
from tests.harness.commands import LINUX

JOY = '[[pieces]]\npiece = "joy"\nsound = "demo"\n'


def test_a_show_sets_each_piece_and_paths_start_from_its_folder(show_of, tmp_path):
    show = show_of(
        "volume = 0.5\ndimmer = 1\nfps = 29.97\nchannels = [7, 8]\n"
        '[[pieces]]\npiece = "art/a.toml"\nsound = "a.mp3"\nvolume = 0.5\nenergy = 2\n'
        '[[pieces]]\npiece = "calm"\nduration = "1:02:03"\ndimmer = 0.5\n'
    )
    first, second = show.entries
    assert (show.fps, show.channels) == (Fraction("29.97"), [7, 8])
    assert (first.piece, first.sound) == (tmp_path / "art/a.toml", tmp_path / "a.mp3")
    assert (first.duration, show.volume * first.volume, first.changes) == (
        None,
        0.25,
        {"dimmer": 1, "energy": 2},
    )
    assert (second.piece, second.sound, second.duration) == (bundled()["calm"], None, 3723)
    assert second.changes == {"dimmer": 0.5}


def test_a_show_saved_on_windows_is_the_same_show(show_of):
    clean = 'size = "1920x1080"\norder = "shuffle"\n[[pieces]]\npiece = "joy"\nsound = "a/b.mp3"\n'
    saved = (
        '\ufeffsize = "1920X1080"\r\norder = "Shuffle"\r\n'
        "[[pieces]]\r\npiece = \"Joy\"\r\nsound = 'a\\b.mp3'\r\n"
    )
    assert dict(show_of(saved), text="") == dict(show_of(clean), text="")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("volumme = 1\n" + JOY, "line 1: There is no key 'volumme'. Did you mean 'volume'"),
        (JOY + JOY + "duraton = 5", "line 7: .* Did you mean 'duration'"),
        (JOY.replace("pieces", "Pieces"), "Did you mean 'pieces'"),
        (JOY + 'order = "shuffle"', r"line 4: order is out of place. Move it above the first"),
        ("duration = 5\n" + JOY, "Move it under a"),
        ('[hours]\nsat = "10:00-12:00"\nvolume = 1\n' + JOY, r"line 3: .* above \[hours\]"),
        ('seed = "7"\n' + JOY, "line 1: seed cannot be '7'. It takes 0 to 4294967295, unquoted"),
        ("lock_keys = 2\n" + JOY, "line 1: .*true or false"),
        ('order = "random"\n' + JOY, 'takes "listed", "shuffle" or "mood"'),
        ("monitor = 0\n" + JOY, "takes 1 to 64"),
        ("output = 3\n" + JOY, "a name in quotes"),
        ("entries = 3\n" + JOY, "There is no key 'entries'"),
        (JOY + JOY + "volume = true", "line 7: volume cannot be True"),
        (JOY + "background = 3", "line 4: .*a name in quotes"),
        ("volume = 80\n" + JOY, "takes 0 to 1"),
        ('size = "20000x1080"\n' + JOY, "16 to 8192"),
        ("size = 1920x1080\n" + JOY, "line 1.* between straight quotes"),
        ("lock_keys = True\n" + JOY, "small letters"),
        ("volume = 0,5\n" + JOY, "like 0.5"),
        ("order = \u201cshuffle\u201d\n" + JOY, "curly quotes"),
        (JOY + 'duration = "5 min"', 'like "1:30"'),
        (JOY + "duration = 0", "takes 1 to"),
        (JOY + "energy = 9", "line 4: energy cannot be 9"),
        (JOY.replace("demo", r"songs\new.mp3"), "line 3: .*backslash"),
        (JOY.replace("demo", r"C:\Users\a.mp3"), "line 3.*backslash"),
        pytest.param(JOY.replace("demo", "C:/Music/a.mp3"), "Windows drive", marks=LINUX),
        (JOY + '[[pieces]]\npiece = "calm"', "line 5: .*microphone needs a duration"),
        (JOY + "[[pieces]]\nduration = 5", "line 4 names no piece"),
        ('pieces = ["joy"]', "lists no pieces"),
        (JOY * 1001, "takes 1 to 1000"),
        ('hours = "10am-6pm"\n' + JOY, "24-hour clock"),
        ('[hours]\nthrusday = "10:00-18:00"\n' + JOY, "line 2: .*Did you mean 'thursday'"),
        (JOY + 'flip = "both"', "flip is out of place"),
        ('hours = "9:00-5:30"\n' + JOY, "17:30 or 05:30"),
        ('hours = "closed"\n' + JOY, "never opens"),
        ("format = 2\n" + JOY, "Upgrade"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_names_its_line_and_its_cause(show_of, text, cause):
    with pytest.raises(LandscapeError, match=cause):
        show_of(text)


@pytest.mark.parametrize(
    ("hours", "days_and_hours"),
    [
        ('[hours]\nmon-wed = "10:00-11:00"\ntue = "closed"', [(0, 10), (2, 10)]),
        ('hours = "9:30-11:00"', [(day, 10) for day in range(7)]),
        ('[hours]\nSun = "23:00 \u2013 01:30"\nmon = "closed"', [(0, 0), (0, 1), (6, 23)]),
        (
            '[hours]\nsunday-mon = ["10:00-11:00", "23:00-24:00"]',
            [(0, 10), (0, 23), (6, 10), (6, 23)],
        ),
    ],
)
def test_hours_go_by_the_day_and_may_pass_midnight(show_of, hours, days_and_hours):
    is_open, monday = show_of(f"{hours}\n{JOY}").hours.is_open, datetime(2027, 1, 4)
    week = [divmod(n, 24) for n in range(7 * 24) if is_open(monday + timedelta(hours=n))]
    assert week == days_and_hours


def test_a_closed_show_says_the_time_and_when_it_opens(show_of):
    hours = show_of(f'[hours]\ntue-fri = "10:00-18:00"\n{JOY}').hours
    assert [hours.in_words(datetime(2027, 1, day, 17, 59)) for day in (1, 2)] == [
        "It is Fri 17:59, and the show is open.",
        "It is Sat 17:59, and the show is closed until Tue 10:00.",
    ]


def test_reading_a_show_touches_none_of_the_files_that_it_names(show_of):
    """Or a drive that does not answer would stop the whole show, and not only its own entry."""
    assert show_of(JOY.replace("demo", "x" * 5000)).entries[0].source == "song"
