"""What someone with the sound off could tell from the frames."""

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import Painter, Piece, Run, Settings, load_piece
from inner_landscapes.network.draft import draft
from inner_landscapes.paint.styles.brush.hands import HANDS
from inner_landscapes.paint.transitions import TRANSITIONS
from inner_landscapes.pieces.presets import bundled, read_preset
from tests.harness.band import club_track, drum, groove, mixed, voice
from tests.harness.painting import difference, landscape, motion, paint
from tests.harness.pictures import MONA_LISAS_FACE, drafted, titled

TINY = Run((128, 128))
LEAD = 5  # seconds, in which the canvas is covered


@pytest.fixture(scope="module")
def still():
    return drafted(landscape(), zoom=1, framing="crop")


def centre_of_mark(frames, seconds):
    """Across and down, of what appeared in the next fifth of a second."""
    first, usual = round(seconds * 30), np.median(frames[LEAD * 30 :: 7], axis=0)
    before, after = (np.abs(frames[first + n] - usual).mean(axis=2) for n in (-1, 5))
    weights, places = np.maximum(after - before, 0) ** 3, np.linspace(0, 1, frames.shape[1])
    return np.array([weights.sum(axis=0) @ places, weights.sum(axis=1) @ places]) / weights.sum()


@pytest.mark.parametrize("hand", HANDS)
def test_the_kick_is_low_the_snare_in_the_middle_and_the_hat_high(still, hand):
    names, times = ["kick", "hat", "snare"] * 6, 0.5 + 0.7 * np.arange(18)
    sound = mixed(13.5, [(time, drum(name)) for time, name in zip(times, names, strict=True)])
    frames = paint(still.changed(hand=hand), sound, TINY)
    kick, hat, snare = np.median(
        np.reshape([centre_of_mark(frames, t)[1] for t in times[9:]], (3, 3)), axis=0
    )
    assert hat < 0.3 < snare < 0.65 < kick


def test_a_note_lies_higher_as_it_is_higher_and_on_the_side_where_it_sounds(still):
    random, times = np.random.default_rng(0), 0.6 * np.arange(24)
    pitches, pans = random.integers(58, 84, 24), random.uniform(-1, 1, 24)
    sound = mixed(
        15, [(t, voice(p, 0.55), pan) for t, p, pan in zip(times, pitches, pans, strict=True)]
    )
    frames = paint(still, sound, TINY)
    across, down = np.array([centre_of_mark(frames, time) for time in times[10:]]).T
    assert np.corrcoef(across, pans[10:])[0, 1] > 0.85
    assert np.corrcoef(down, pitches[10:])[0, 1] < -0.85


def test_the_picture_mends_behind_its_gestures_and_nothing_is_left_over(still):
    sound = np.vstack([groove(8), np.zeros((12 * 22_050, 2))])
    with Painter(still.changed(idle=0), TINY) as painter:
        frames = list(painter.feed(sound))
        assert len(painter.engine.styles["brush"].mending.strokes) == 0
    plain = paint(still.changed(idle=0, gestures=0), sound, TINY)
    assert np.abs(frames[220] - plain[220].astype(int)).max() > 100
    assert np.percentile(np.abs(frames[-1] - plain[-1].astype(int)), 99) < 40


def test_gestures_keep_off_a_face_a_title_and_a_black_ground():
    cover, title = titled(Image.new("RGB", (400, 400), (170, 60, 40)), down=0.5)
    on_black = Image.new("RGB", (400, 400))
    on_black.paste(landscape((200, 200)), (100, 100))
    cases = [
        (load_piece("nostalgia"), MONA_LISAS_FACE),
        (drafted(cover), title),
        (drafted(on_black), (0, 0.82, 1, 1)),
    ]
    for piece, edges in cases:
        with Painter(piece.changed(zoom=1, gestures=4, form=0, flash_limit=False), TINY) as painter:
            frames = np.array(list(painter.feed(groove(9))))[LEAD * 30 :].astype(int)
            view = painter.engine.travel.view.reshape(2, 2)
        corners = (np.reshape(edges, (2, 2)) - view[0]) / (view[1] - view[0])
        (left, top), (right, bottom) = (corners.clip(0, 1) * 128).astype(int)
        strayed = np.abs(frames - np.median(frames, axis=0)).mean(axis=3)
        assert (strayed[:, top:bottom, left:right] > 50).mean() < 0.01 < (strayed > 30).mean()


def test_chords_turn_the_light_and_over_a_song_it_is_the_pictures_own(still):
    chords = [
        (4 * n + beat, voice(60 + 7 * (n % 2) + np.array([0, 4, 7]), 1))
        for n in range(4)
        for beat in range(4)
    ]
    lit, plain = (paint(still.changed(harmony=h), mixed(16, chords), TINY) for h in (1, 0))
    warmth = (lit.astype(float) - plain).mean(axis=(1, 2)) @ [1, 0, -1]
    assert warmth[16 * 30 - 1] > 4 > -4 > warmth[12 * 30 - 1]
    assert abs(warmth[8 * 30 :].mean()) < 4


def test_a_drop_is_the_biggest_event_and_is_brighter_richer_and_closer_than_its_build(joy):
    frames = paint(joy.changed(zoom=1), club_track(), TINY)
    changes = [difference(frames[n], frames[n - 6]) for n in range(LEAD * 30, len(frames))]
    assert 600 <= LEAD * 30 + np.argmax(changes) <= 615
    build, drop = frames[18 * 30 : 20 * 30], frames[21 * 30 : 23 * 30]
    assert drop.mean() > build.mean() + 3
    assert np.ptp(drop, axis=3).mean() > np.ptp(build, axis=3).mean()
    with Painter(joy, Run((32, 32))) as painter:
        widths = [np.ptp(painter.engine.travel.view[::2]) for _ in painter.feed(club_track())]
    assert widths[21 * 30] < 0.8 * widths[20 * 30 - 1]


def test_the_view_sets_off_on_a_bar(joy):
    with Painter(joy, Run((32, 32))) as painter:
        clock, travel, moves, phases = (
            painter.engine.listener.tracker.beat,
            painter.engine.travel,
            0,
            [],
        )
        for _ in painter.feed(groove(36)):
            if moves < (moves := travel.moves):
                phases.append(clock.bar.place + clock.phase)
    assert len(phases) >= 2
    assert np.abs(phases).max() < 0.1


def test_each_piece_has_a_hand_of_its_own():
    assert len({read_preset(path).settings.hand for path in bundled().values()}) == 5


def test_each_transition_takes_its_own_way_and_a_cut_takes_one_frame():
    red, blue = (
        Piece(name, draft(Image.new("RGB", (64, 64), name), name), Settings(zoom=1))
        for name in ("red", "blue")
    )
    halves = {}
    for name in TRANSITIONS:
        with Painter(red.changed(transition=name), Run((64, 64))) as painter:
            list(painter.feed(groove(4)))
            painter.apply("piece", blue.changed(transition=name, flash_limit=False))
            is_new = np.array(
                [frame[..., 2] > frame[..., 0] for frame in painter.feed(groove(3.5))]
            )
        assert is_new[-1].mean() > 0.99, name
        assert (is_new[0].mean() > 0.99) == (name == "cut"), name
        halves[name] = is_new[np.abs(is_new.mean(axis=(1, 2)) - 0.5).argmin()]
    for name, half in halves.items():
        assert all((half != halves[other]).mean() > 0.2 for other in halves if other != name), name


def test_music_with_no_drums_moves_the_paint_as_drums_do(still):
    chords = [
        (n / 2, voice(48 + 5 * (n % 3) + np.array([0, 7, 12, 16, 19]), 0.5)) for n in range(18)
    ]
    with_drums, without = (
        motion(paint(still, s, TINY)[LEAD * 30 :]).mean() for s in (groove(9), mixed(9, chords))
    )
    assert without > 0.7 * with_drums


def test_fast_drums_on_a_red_cover_leave_the_flash_limit_nothing_to_do():
    cover, _ = titled(Image.new("RGB", (400, 400), (190, 40, 30)))
    with Painter(drafted(cover), Run((160, 90))) as painter:
        assert min(painter.finish.ceiling for _ in painter.feed(groove(10, 176))) == 1
