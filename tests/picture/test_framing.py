import numpy as np
import pytest
from PIL import Image

from inner_landscapes.paint.travel import Pace, Travel
from inner_landscapes.picture.framing import Framing, Shape, overlaps, shares_seen
from inner_landscapes.picture.subjects import Findings, Kind, Subject, parts_of

SHAPES = pytest.mark.parametrize("canvas", [16 / 9, 9 / 16, 1])
DETAILS = [
    (Kind.DETAIL, x, y, 0.12, 0.12) for x, y in [(0.15, 0.2), (0.8, 0.25), (0.3, 0.8), (0.85, 0.8)]
]


def framing_of(things, aspect, canvas, focus=None, widens=True):
    """Each thing is a kind, a centre and two sides, in shares of the root of the picture's area."""
    subjects, interest = [], np.full((64, 64), 20, np.uint8)
    for kind, x, y, width, height in things:
        reach = np.array([width / aspect**0.5, height * aspect**0.5]) / 2
        edges = np.clip([*np.subtract((x, y), reach), *np.add((x, y), reach)], 0, 1)
        subjects.append(Subject(kind, *edges, height, 0.9))
        left, top, right, bottom = (edges * 64).astype(int)
        interest[top:bottom, left:right] = 255
    findings = Findings(tuple(subjects), interest, interest * 0)
    shape = Shape(canvas, focus, widens, (1, 0.8, 0.6), 0.45)
    boxes = np.reshape([subject[1:5] for subject in subjects], (-1, 4))
    return Framing(findings, np.zeros((8, 8, 3), np.uint8), aspect, shape), boxes


def journey(framing, seconds=220, speed=1, level=lambda second: second // 17 % 3):
    """Five views a second."""
    travel, views = Travel(0), []
    for frame in range(5 * seconds):
        travel.roam(framing, Pace(0.2, 1.5, speed, level(frame // 5)))
        views.append(travel.view)
    return np.array(views)


@SHAPES
@pytest.mark.parametrize("seed", range(8))
def test_a_portraits_face_and_a_covers_title_are_whole_in_every_view(seed, canvas):
    random = np.random.default_rng(seed)
    side, aspect = random.uniform(0.12, 0.4), random.uniform(0.6, 1.6)
    face = Kind.FACE, *random.uniform(0.25, 0.75, 2), side, side
    title = Kind.LETTERING, 0.5, random.choice([0.1, 0.9]), random.uniform(0.3, 0.75), 0.08
    framing, boxes = framing_of([face, title][: 1 + seed % 2] + DETAILS, aspect, canvas)
    views = np.vstack([journey(framing, 90), *(framing.at_level(zoom) for zoom in (0, 0.5, 1, 2))])
    assert shares_seen(views, boxes[:-4]).min() > 0.99
    sides = views[:, 2:] - views[:, :2]
    assert sides[:, 0] / sides[:, 1] * aspect == pytest.approx(canvas)


@SHAPES
def test_a_group_is_visited_and_a_face_is_seldom_at_the_edge(canvas):
    faces = [(Kind.FACE, x, 0.35, 0.1, 0.1) for x in (0.12, 0.36, 0.62, 0.87)]
    framing, boxes = framing_of([*faces, (Kind.DETAIL, 0.5, 0.75, 0.25, 0.25)], 1.5, canvas)
    seen = shares_seen(journey(framing), boxes[:4])
    assert ((seen > 0.05) & (seen < 0.95)).any(axis=1).mean() < 0.05
    assert (seen.max(axis=1) > 0.95).mean() > 0.95  # and no view dwells on a body without one
    assert len({tuple(row) for row in seen.round()}) >= 3


@SHAPES
def test_the_view_goes_to_details_smoothly_and_often_returns_to_the_whole(canvas):
    views = journey(framing := framing_of(DETAILS, 1.5, canvas)[0])
    apart = []
    for view in views[99::100]:
        apart += [view] * bool((overlaps(np.reshape(apart, (-1, 4)), view) < 0.6).all())
    assert len(apart) >= 5
    whole = np.flatnonzero((views == framing.widest).all(axis=1))
    assert np.diff([*whole, len(views)]).max() < 5 * 60
    assert np.abs(np.diff(views, axis=0)).max() < 0.07


def test_it_travels_more_slowly_in_an_empty_room():
    framing, _ = framing_of(DETAILS, 1.5, 16 / 9)
    ways = [
        np.abs(np.diff(journey(framing, 300, s, lambda _: 0), axis=0)).sum() for s in (0, 0.3, 1)
    ]
    assert ways[0] == 0 < ways[1] < ways[2] / 2


@SHAPES
def test_a_long_wordmark_is_whole(canvas):
    framing, boxes = framing_of([(Kind.LETTERING, 0.5, 0.5, 2.3, 0.3)], 6, canvas)
    assert shares_seen(journey(framing, 60), boxes).min() > 0.99


def test_margins_come_only_where_they_are_needed_and_allowed():
    face = [(Kind.FACE, 0.5, 0.45, 0.5, 0.5)]
    widths = [
        np.ptp(framing_of(things, 2 / 3, 16 / 9, widens=widens)[0].widest[::2])
        for things, widens in [(face, True), (face, False), (DETAILS, True)]
    ]
    assert widths[0] > 1.3
    assert widths[1:] == pytest.approx([1, 1])


@SHAPES
def test_a_focus_wins_over_a_face(canvas):
    framing, _ = framing_of(
        [(Kind.FACE, 0.15, 0.15, 0.12, 0.12), *DETAILS], 1, canvas, (0.85, 0.85)
    )
    views = np.vstack([journey(framing, 90), framing.at_level(2)])
    assert shares_seen(views, np.array([[0.84, 0.84, 0.86, 0.86]])).min() == pytest.approx(1)


def test_every_mark_of_a_mask_is_a_subject_however_thin_and_however_many():
    blank, marks = np.zeros((100, 100), np.uint8), np.zeros((500, 500), np.uint8)
    marks[100:200, 7::20] = 255
    subjects = Findings((), blank, blank).with_mask(Image.fromarray(marks)).subjects
    for across in np.arange(7.5, 500, 20) / 500:
        assert any(subject.left < across < subject.right for subject in subjects)


def test_connected_parts_come_in_order_of_size():
    marked = np.array([[1, 0, 1, 1], [0, 0, 0, 1], [1, 1, 1, 1], [0, 0, 0, 0], [1, 1, 0, 0]], bool)
    assert [part.sum() for part in parts_of(marked, 9)] == [7, 2, 1]
