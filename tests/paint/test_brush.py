"""The brush as a viewer sees it: by the frames."""

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import Painter, Run, Settings, load_piece, render
from inner_landscapes.analysis.listener import AudioFeatures
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.engine import Engine
from inner_landscapes.network.model import colours_at
from inner_landscapes.paint.styles.brush.brush import STROKE
from inner_landscapes.paint.styles.brush.budget import BROAD, FINE, MEDIUM, OPENING_COATS, Budgeter
from inner_landscapes.paint.styles.brush.view_stats import ViewStats
from inner_landscapes.picture.view import View, pixel_centres
from inner_landscapes.pieces.presets import bundled
from tests.harness.flashes import flashes_a_second
from tests.harness.painting import SMALL, difference, frame_context, motion, paint
from tests.harness.response import measure
from tests.harness.sounds import drums, hiss, hum, tone, write_sound


def true_view(piece, side=256):
    """What the network says that a square canvas should show at rest, at its widest."""
    checkpoint = piece.checkpoint
    with Painter(piece.changed(zoom=1), Run((16, 16))) as painter:
        list(painter.feed(np.zeros(RATE // 10)))
        view = View.between(painter.engine.painted)
    points = view.to_picture(pixel_centres(2 * side, 2 * side))
    colours = (
        colours_at(checkpoint.network, points, checkpoint.profile.typical_mel) * piece.settings.tint
    )
    return colours.reshape(side, 2, side, 2, 3).mean(axis=(1, 3)) * 255


@pytest.fixture(scope="module")
def beat(demo):
    return demo[round(17.5 * RATE) : round(27.5 * RATE)] * 2


@pytest.fixture(scope="module")
def beat_motion(joy, beat):
    return motion(paint(joy, beat)[120:]).mean()


@pytest.mark.parametrize(
    ("song", "look"), [("demo", "own"), ("drums", "own"), ("drums", "all-over")]
)
def test_the_music_is_visible_and_the_picture_survives(sun, trained, demo, tmp_path, song, look):
    path = write_sound(tmp_path / "a.wav", demo if song == "demo" else drums(12, per_second=2.3))
    held = sun.changed(zoom=1, focus=(0.5, 0.5))  # as the measure of likeness assumes
    render(held, tmp_path / "a.mp4", song=path, run=SMALL, look=look)
    figures = measure(tmp_path / "a.mp4", trained.preset.with_name("picture.png"))
    least = {"follow": 0.75, "contrast": 6, "motion": 4, "likeness": 0.9}
    if look == "own":  # whose gestures mend between the beats
        least = {"follow": 0.7, "contrast": 6, "motion": 3, "likeness": 0.85}
    assert all(figures[name] >= value for name, value in least.items()), figures
    assert figures["lag"] in (0, 1)


def test_the_same_song_30_db_quieter_moves_as_much(joy, beat, beat_motion):
    assert motion(paint(joy, beat * 10**-1.5)[120:]).mean() == pytest.approx(beat_motion, rel=0.25)


@pytest.mark.parametrize("room", [hiss(20, -60), hum(20, -45)], ids=["hiss", "hum"])
def test_room_noise_moves_under_a_tenth_as_much_as_music(joy, room, beat_motion):
    opened = 7 * 30  # frames, that a blank canvas takes to cover with no music
    assert motion(paint(joy, room)[opened:]).mean() < beat_motion / 10


def test_a_piece_started_in_silence_appears_slowly_and_comes_to_rest(joy):
    frames = paint(joy.changed(idle=0), np.zeros(20 * RATE))
    assert frames[30].mean() < frames[-1].mean() / 2
    assert difference(frames[-1], true_view(joy)) < 9
    np.testing.assert_array_equal(frames[-30], frames[-1])


def test_idle_brushes_keep_drifting_without_spoiling_the_picture(joy):
    frames = paint(joy.changed(zoom=1), np.zeros(50 * RATE), Run(SMALL.size, fps=10))
    assert motion(frames[-100:]).min() > 0
    assert (np.abs(frames[-1].astype(int) - frames[-50]).max(axis=-1) > 12).mean() > 0.01
    assert difference(frames[-1], true_view(joy)) < 10


def test_silence_resolves_a_climax_into_the_sharpest_picture(joy, beat):
    frames = paint(joy.changed(zoom=1), np.concatenate([beat[: 5 * RATE], np.zeros(14 * RATE)]))
    assert difference(frames[-1], true_view(joy)) < 0.6 * difference(frames[140], true_view(joy))


@pytest.mark.parametrize(
    ("name", "box"),
    [
        ("calm", (0.36, 0.3, 0.56, 0.52)),
        ("nostalgia", (0.37, 0.27, 0.56, 0.47)),
        ("grief", (0.66, 0.78, 0.8, 0.97)),
    ],
)
def test_faces_and_the_couple_are_drawn_in_a_hush(demo, name, box):
    piece = load_piece(name).changed(zoom=1)
    left, top, right, bottom = (round(512 * share) for share in box)
    shown, true = (
        picture[top:bottom, left:right].mean(axis=-1).ravel()
        for picture in (
            paint(piece, demo[: 7 * RATE], Run((512, 512)))[-1],
            true_view(piece, 512),
        )
    )
    assert np.corrcoef(shown, true)[0, 1] > (0.7 if name == "grief" else 0.9)


def test_zoom_glides_and_leaves_no_double_image(sun, beat):
    sound = np.split(beat, [3 * RATE])
    with Painter(sun.changed(zoom=1, focus=(0.5, 0.5), gestures=0), SMALL) as painter:
        list(painter.feed(sound[0]))
        painter.settings = painter.settings.changed({"zoom": 3})
        frames = np.array(list(painter.feed(sound[1])))
        painter.settings = painter.settings.changed({"zoom": 1})
        *_, back = painter.feed(np.zeros(12 * RATE))
    red = np.array([*frames, back]).astype(int) @ [1, -1, -1] > 70
    radii = np.sqrt(red.sum(axis=(1, 2)) / np.pi)
    assert radii[0] + 4 < radii[70] < radii[-2] - 4
    assert np.diff(radii[:-1]).max() < 3
    from_centre = np.linalg.norm(pixel_centres(256, 256) - 0.5, axis=-1) * 256
    assert red[-1][from_centre > 35].sum() < 10  # nothing is left of the larger sun


def test_the_bands_choose_the_brushes_and_an_onset_is_a_burst():
    def coats(**levels):
        music = AudioFeatures(np.zeros(64), loudness=0.8, resting=False, **levels)
        budgeter, frame = Budgeter(OPENING_COATS), frame_context(music, Settings())
        return [budgeter.for_frame(frame, ViewStats(1, 1, 0.5, 0)) for _ in range(60)][-1].coats

    plain = coats()
    for band, size in {"bass": BROAD, "middle": MEDIUM, "treble": FINE}.items():
        assert np.argmax((coats(**{band: 1}) + 1e-9) / (plain + 1e-9)) == size
    assert coats(onset=1).sum() > 1.4 * plain.sum()


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_a_stroke_grown_over_many_frames_has_no_joints(gl, joy, opacity):
    def grown(fps):
        engine = Engine(gl, joy.checkpoint, Run(fps=fps))
        brush, stroke = engine.styles["brush"], np.zeros(1, STROKE)
        stroke["head"], stroke["tail"] = (200, 500, 400, 420), (600, 440, 800, 560)
        stroke["width"], stroke["length"], stroke["colour"], stroke["streak"] = 90, 640, 0.8, 0.8
        brush.strokes, brush.sizes, brush.ages = stroke, np.array([BROAD]), np.zeros(1)
        brush.budgeter.opening_coats = 0
        music = AudioFeatures(np.zeros(64), loudness=0.8, resting=False)
        only_it = frame_context(music, Settings(energy=0, opacity=opacity), 1 / fps)
        engine.canvas.use(only_it.field.viewport)
        frames = 0
        while len(brush.strokes):
            brush.draw(only_it, brush.walk(only_it) @ np.zeros((2, 3)))
            frames += 1
        return frames, engine.canvas.read()[..., 0].astype(int)

    (one, at_once), (many, slowly) = grown(1), grown(60)
    assert (one, many > 10) == (1, True)
    inside = at_once >= at_once.max() - 1
    assert inside.sum() > 20_000
    assert np.percentile(np.abs(slowly - at_once)[inside], 99) <= 6  # an overlap would add 50
    widths = (at_once > 20).sum(axis=0)
    assert widths[770] < 0.7 * widths[400]  # it tapers


def test_the_five_characters_differ_on_one_picture_and_song(sun, beat):
    strokes = {}
    for name in bundled():
        character = load_piece(name).settings.model_dump() | {"tint": (1, 1, 1), "zoom": 1}
        with Painter(sun.changed(**character | {"focus": (0.5, 0.5)}), Run((540, 540))) as painter:
            *_, frame = painter.feed(beat[: round(5.1 * RATE)])
            sky = frame[:180].mean(axis=-1)
            down, across = (np.abs(np.diff(sky, axis=axis)).mean() for axis in (0, 1))
            strokes[name] = {"upright": across / down, "rough": across + down}

    def ranked(quality):
        return sorted(strokes, key=lambda name: strokes[name][quality])

    assert (ranked("upright")[0], ranked("upright")[-1]) == ("calm", "grief"), strokes
    assert ranked("rough")[0] == "nostalgia", strokes


@pytest.mark.parametrize(
    "run", [Run((1024, 1024)), Run((341, 192)), Run((192, 341)), Run((256, 256), fps=60)], ids=str
)
def test_any_size_shape_or_rate_paints_at_the_same_pace(sun, beat, run):
    def pace(run):
        scale = 128 / np.sqrt(np.prod(run.size))
        size = tuple(round(side * scale) for side in run.size)
        with Painter(sun.changed(zoom=1), run) as painter:
            frames = enumerate(painter.feed(beat[: 7 * RATE]))
            kept = (frame for number, frame in frames if number % (run.fps // 15) == 0)
            small = [Image.fromarray(frame).resize(size, Image.Resampling.BOX) for frame in kept]
        return motion(np.array(small[45:])).mean()

    assert pace(run) == pytest.approx(pace(SMALL), rel=0.2)


@pytest.mark.parametrize("name", bundled())
def test_full_scale_bursts_ten_times_a_second_do_not_flash(name):
    bursts = np.sign(hiss(6, 0)) * (tone(10, 6) > 0)
    assert flashes_a_second(paint(load_piece(name), bursts)) <= 3


def test_the_flash_limit_holds_where_the_painting_would_otherwise_flash(sun):
    strobe = np.where(tone(5, 6) > 0, hiss(6, -14), tone(60, 6, level_db=-14))
    wild = sun.changed(energy=3, speed=3, zoom=1)
    assert flashes_a_second(paint(wild.changed(flash_limit=False), strobe)) > 3
    for seed, framing in enumerate(["fill", "fit", "fit"]):  # fitted, its sun just fills an area
        frames = paint(wild.changed(framing=framing), strobe, Run(SMALL.size, seed=seed))
        assert flashes_a_second(frames) <= 3
