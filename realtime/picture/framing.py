"""The views of a picture that suit one shape of canvas. None cuts through a face or a title.

Views and subjects are rows of four edges here: left, top, right and bottom, in shares of the
picture. A view's scale is 1 where it just fills the canvas. Past that it has margins.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..support.arrays import Floats, Pixels
from .subjects import Findings, Kind, Subject
from .view import Pair, View

# Each is the room at the sides, above and below, in grains.
FACE_ROOM = (0.1, 0.36, 0.1)  # which takes in the forehead
HEAD_ROOM = (0.32, 0.8, 0.35)
BODY_ROOM = (1.2, 0, 6)
LETTER_ROOM = (0.3, 0.3, 0.3)
SMALLEST_FACE, SMALLEST_PORTRAIT, SMALLEST_TITLE = 0.045, 0.09, 0.04  # grains
SURE_FACE = 0.76  # the weight and the grain together of one, for a picture to be of people
STRONG_FIGURE, STRONG_DETAIL = 0.25, 0.6  # weights
SURE_TITLE = 0.86  # the weight that it takes, since a false one would hold the view still
MOST_SITTERS = 2  # more make a group, which need not always be seen whole
WIDEST_SCALES = (3.6, 24)  # by choice, and to keep whole what must be, such as a long wordmark
CENTRING = (0.3, 2.0)  # across and down: a landscape needs both its ground and its sky
PLACES = 13  # that are tried along each side
MOST_DETAILS = 40
ALIKE = 0.62  # the overlap of two views that look the same
SLACK = 1e-4


@dataclass(frozen=True)
class Shape:
    """What is asked of the framing."""

    aspect: float  # the field's width over its height
    focus: Pair | None  # the user's
    widens: bool  # whether it may show more than the picture
    crops: tuple[float, ...]  # the side at each zoom level, against the widest view's
    closest: float  # the least scale at which the picture is still crisp


class Framing:
    def __init__(self, findings: Findings, colours: Pixels, aspect: float, shape: Shape) -> None:
        """`colours` and `aspect` are the picture's."""
        self.shape, self._findings, self._aspect = shape, findings, aspect
        self._filling = np.minimum([shape.aspect / aspect, aspect / shape.aspect], 1)
        rims = colours[:, :2], colours[:2], colours[:, -2:], colours[-2:]
        self._busy = np.minimum([rim.reshape(-1, 3).std(axis=0).mean() / 45 for rim in rims], 1)
        self._sums = np.pad(
            np.square(findings.interest / 255).cumsum(0).cumsum(1), ((1, 0), (1, 0))
        )

        faces, lines = findings.of_kind(Kind.FACE), findings.of_kind(Kind.LETTERING)
        least = max(SMALLEST_FACE, 0.45 * max((face.grain for face in faces), default=0))
        large = [face for face in faces if face.grain > least]
        self._faces = large if any(face.weight + face.grain > SURE_FACE for face in large) else []
        is_portrait = len(self._faces) <= MOST_SITTERS
        sitters = [f for f in self._faces if is_portrait and f.grain > SMALLEST_PORTRAIT]
        titles = [line for line in lines if line.weight > SURE_TITLE]
        least = max(SMALLEST_TITLE, 0.4 * max((line.grain for line in titles), default=0))
        titles = [line for line in titles if line.grain > least]
        self._always = [*findings.of_kind(Kind.MASK, Kind.EMBLEM), *sitters, *titles]
        # What the widest view leaves out of a cover or a portrait is never visited.
        self._wholeness = 3.0 if titles else 1.1 if self._always else 0.6
        needed = np.clip(self._scale_for(self._edges(self._always)), *WIDEST_SCALES)
        self._most = min(1 / self._filling.min(), needed) if shape.widens else 1
        others = findings.of_kind(Kind.DETAIL, Kind.FIGURE)
        self._main = [*self._always, *self._faces, *others][:1]
        self.focus = shape.focus or (self._main[0].centre if self._main else (0.5, 0.5))
        self._whole = self._edges([*self._faces, *lines, *findings.of_kind(Kind.MASK)])
        self._small_faces = self._edges([face for face in faces if face not in self._faces])
        self.widest = self._about_focus(self._filling) if shape.focus else self._widest()

    def at_level(self, zoom: float) -> Floats:
        """The view that closes on the focus, at a zoom from 0 to 2."""
        level, part = int(zoom), zoom % 1
        near, far = (self._levels[n] if n else self.widest for n in (level, level + (part > 0)))
        return near + (far - near) * eased(part)

    def suits(self, view: Floats) -> bool:
        """Whether a view has this shape."""
        across, down = (view[2:] - view[:2]) / self._filling
        return bool(abs(across / down - 1) < 0.01)

    def cuts(self, views: Floats) -> NDArray[np.bool]:
        """Which of the views pass through a face or a title."""
        return np.asarray(_cuts(views, self._whole).any(axis=1))

    @cached_property
    def details(self) -> tuple[Floats, Floats]:
        """Closer views that each hold something, and how good each is, from 0 to 1."""
        kept = self._edges(self._always)
        if self.shape.focus:
            kept = np.vstack(
                [kept[shares_seen(self.widest[None], kept)[0] > 0.5], self._focus_edges]
            )
        widest = float(self.scale_of(self.widest))
        views = self._views(np.geomspace(self.shape.closest, max(0.85 * widest, 1), 7), kept)
        is_apt = (self._holds_something(views) & ~self._is_headless(views)) | bool(self.shape.focus)
        views = views[~self.cuts(views) & is_apt]
        inner = views + 0.17 * (views[:, [2, 3, 0, 1]] - views)
        middle, whole = self._interest(inner), self._interest(views)
        density = (1.5 * middle - 0.5 * whole) / _areas(inner) + 0.5 * whole / _areas(views)
        merit = density / np.max(density, initial=SLACK) - 0.6 * self._faults(views)
        merit -= 0.8 * self._margins(views)
        if self.shape.focus:  # which is not left at the edge
            astray = np.abs(_centres(views) - self.focus) / (views[:, 2:] - views[:, :2])
            merit -= 14 * np.square(np.maximum(astray - 0.15, 0)).sum(axis=1)
        chosen: list[int] = []
        left = overlaps(views, self.widest) < ALIKE
        while left.any() and len(chosen) < MOST_DETAILS:
            chosen.append(best := int(np.where(left, merit, -np.inf).argmax()))
            left &= (overlaps(views, views[best]) < ALIKE) & (merit > merit[chosen[0]] - 0.55)
        return views[chosen], merit[chosen] - np.max(merit[chosen], initial=-np.inf) + 1

    def scale_of(self, views: Floats) -> Floats:
        scales: Floats = (views[..., 2] - views[..., 0]) / self._filling[0]
        return scales

    @cached_property
    def _levels(self) -> list[Floats]:
        size = self.widest[2:] - self.widest[:2]
        return [self._about_focus(size * crop / self.shape.crops[0]) for crop in self.shape.crops]

    @property
    def _focus_edges(self) -> Floats:
        return np.array([[*self.focus, *self.focus] + 0.06 * np.array([-1, -1, 1, 1])]).clip(0, 1)

    def _widest(self) -> Floats:
        for kept in map(self._edges, (self._always, self._main[: len(self._faces)], [])):
            least = max(self._scale_for(kept), 1)
            if least <= self._most + SLACK:
                break
        views = self._views(np.geomspace(least, max(self._most, least), 12), kept)
        wanted = self._findings.of_kind(Kind.FIGURE, Kind.LETTERING)
        worth = 1.5 if self._faces else 3.5  # of a figure that is seen whole
        weights = [worth * s.weight**2 if s.kind == Kind.FIGURE else 0.3 for s in wanted]
        weights += [0.9 / len(self._faces) ** 0.7 for _ in self._faces]
        lost = (
            np.sqrt(1 - shares_seen(views, self._edges([*wanted, *self._faces])).clip(max=1))
            @ weights
        )
        lost += self._wholeness * (
            1 - self._interest(views) / self._interest(np.array([[0, 0, 1, 1]]))
        )
        costs = lost + self._faults(views) + 3 * self.cuts(views) + self._margins(views)
        costs += np.square(_centres(views) - 0.5) @ CENTRING * (not self._faces)
        best: Floats = views[costs.argmin()]
        return best

    def _about_focus(self, size: Floats) -> Floats:
        """Centred on the focus, unless that would cut or lose what matters."""
        plain = View.around(self.focus, *size).edges
        if self.shape.focus and not (self.shape.widens and self.cuts(plain[None])[0]):
            return plain
        always = self._edges(self._always or self._main)
        near = self._whole[shares_seen(plain[None], self._whole)[0] > 0]
        options = [self._focus_edges, *(np.vstack([self._focus_edges, e]) for e in (always, near))]
        scale, tried = float(self.scale_of(plain)), [plain[None]]
        for kept in options:
            if (least := max(self._scale_for(kept), scale)) <= self._most + SLACK:
                tried.append(self._views(np.geomspace(least, max(self._most, least), 10), kept))
        views = np.vstack(tried)
        away = np.abs(_centres(views) - _centres(plain)) / size
        costs = away.sum(axis=1) + 1.5 * np.log(self.scale_of(views) / scale) + 4 * self.cuts(views)
        if not self.shape.focus:
            costs += 4 * (shares_seen(views, always) < 1 - SLACK).any(axis=1)
        best: Floats = views[(costs + 2 * self._faults(views)).argmin()]
        return best

    def _holds_something(self, views: Floats) -> NDArray[np.bool]:
        """In a picture of an animal, that must be the animal."""
        figures = [f for f in self._findings.of_kind(Kind.FIGURE) if f.weight > STRONG_FIGURE]
        strong = [
            s for s in self._findings.subjects if s.kind != Kind.DETAIL or s.weight > STRONG_DETAIL
        ]
        holds = (shares_seen(views, self._edges(strong)) > 1 - SLACK).any(axis=1)
        if figures and not (self._faces or self._always):
            edges = self._edges(figures)
            holds &= (np.maximum(shares_seen(views, edges), shares_seen(edges, views).T) > 0.7).any(
                axis=1
            )
        return np.asarray(holds)

    def _is_headless(self, views: Floats) -> NDArray[np.bool]:
        """Which of the views show someone's body, and nobody's face."""
        faces = self._findings.of_kind(Kind.FACE)
        figures = self._edges(self._findings.of_kind(Kind.FIGURE) if self._faces else [])
        bodies = np.vstack([figures, *(face.grown(self._aspect, *BODY_ROOM) for face in faces)])
        shows_body = np.maximum(shares_seen(views, bodies), shares_seen(bodies, views).T) > 0.15
        shows_face = shares_seen(views, self._edges(self._faces or faces)) > 1 - SLACK
        return np.asarray(shows_body.any(axis=1) & ~shows_face.any(axis=1))

    def _edges(self, subjects: "list[Subject] | tuple[Subject, ...]") -> Floats:
        rooms = {Kind.FACE: FACE_ROOM, Kind.LETTERING: LETTER_ROOM}
        rooms |= dict.fromkeys([Kind.FIGURE, Kind.EMBLEM], (1, 1, 1))
        grown = [s.grown(self._aspect, *rooms.get(s.kind, (0, 0, 0))) for s in subjects]
        return np.reshape(grown, (-1, 4)).clip(0, 1)

    def _scale_for(self, kept: Floats) -> float:
        spans = kept[:, 2:].max(axis=0, initial=0) - kept[:, :2].min(axis=0, initial=1)
        return float((spans / self._filling).max())

    def _views(self, scales: Floats, kept: Floats) -> Floats:
        """A spread of those at each scale that hold all of `kept`."""
        sizes = np.unique(scales)[:, None] * self._filling
        first = np.maximum(np.minimum(1 - sizes, 0), kept[:, 2:].max(0, initial=-np.inf) - sizes)
        last = np.minimum(np.maximum(1 - sizes, 0), kept[:, :2].min(0, initial=np.inf))
        steps = np.stack(np.meshgrid(*[np.linspace(0, 1, PLACES)] * 2), axis=-1).reshape(-1, 1, 2)
        corners = first + steps * (last - first)
        views = np.concatenate([corners, corners + sizes], axis=-1)
        # Along a side with no room to move, one place stands for them all.
        is_new = ((steps == 0) | (last - first > SLACK)).all(axis=-1)
        possible: Floats = views[is_new & (first <= last + SLACK).all(axis=-1)]
        return possible

    def _interest(self, views: Floats) -> Floats:
        """The sum within each, as a share of the most that the whole picture could have."""
        height, width = self._findings.interest.shape
        left, top, right, bottom = (views.clip(0, 1) * [width, height, width, height]).round().T
        rows, columns = np.array([top, bottom], int)[:, None], np.array([left, right], int)
        corners = self._sums[rows, columns]
        inside: Floats = corners[1, 1] - corners[0, 1] - corners[1, 0] + corners[0, 0]
        return np.asarray(inside / (height * width) + SLACK**2)

    def _margins(self, views: Floats) -> Floats:
        """Their cost. A plain edge is easy to paint on from, so more of them goes there."""
        sizes = np.tile(views[:, 2:] - views[:, :2], 2)
        shares = np.maximum(np.hstack([-views[:, :2], views[:, 2:] - 1]), 0) / sizes
        costs: Floats = (shares + 0.8 * shares**2) @ (0.5 + 0.9 * self._busy)
        costs += 0.1 * (shares.max(axis=1) > SLACK)  # so that there is never a mere sliver
        return costs

    def _faults(self, views: Floats) -> Floats:
        """What a photographer would mind: cropped heads, halved things, and a face out of place."""
        figures, details = map(self._findings.of_kind, (Kind.FIGURE, Kind.DETAIL))
        faults = 0.1 * _cuts(views, self._small_faces).sum(axis=1).clip(max=4)
        seen = shares_seen(views, self._edges(details))
        faults += 0.3 * (4 * seen * (1 - seen)) @ [detail.weight**2 for detail in details]
        edges = self._edges([] if self._faces else figures)
        is_beheaded = (shares_seen(views, edges) > 0.15) & (views[:, 1:2] > edges[:, 1] + 0.04)
        faults += 0.55 * is_beheaded.any(axis=1)
        corners, sizes = views[:, :2], views[:, 2:] - views[:, :2]
        for emblem in self._findings.of_kind(Kind.EMBLEM):
            faults += 25 * np.square((emblem.centre - corners) / sizes - 0.5).sum(axis=1)
        if not self._faces:
            return np.asarray(faults)
        heads = np.clip([face.grown(self._aspect, *HEAD_ROOM) for face in self._faces], 0, 1)
        shown = shares_seen(views, self._edges(self._faces)) > 0.5
        chests = np.array([face.grown(self._aspect, 0.5, -1, 2) for face in self._faces])
        faults += 0.9 * (shares_seen(views, chests) * ~shown).max(axis=1)
        weights = shown / np.maximum(shown.sum(axis=1, keepdims=True), 1)
        faults += 1.2 * (weights * (1 - shares_seen(views, heads))).sum(axis=1)
        places = (weights @ [face.centre for face in self._faces] - corners) / sizes
        astray = np.maximum(np.abs(places - (0.5, 0.42)) - (0.1, 0.04), 0)
        return np.asarray(faults + 2.5 * np.square(astray).sum(axis=1) * shown.any(axis=1))


def eased(share: Floats | float) -> Floats | float:
    return share * share * (3 - 2 * share)


def overlaps(views: Floats, view: Floats) -> Floats:
    """What each has in common with `view`, as a share of what the two cover."""
    common = shares_seen(views, view[None])[:, 0] * _areas(view)
    shares: Floats = common / (_areas(views) + _areas(view) - common)
    return shares


def shares_seen(views: Floats, boxes: Floats) -> Floats:
    """[views, boxes]: the share of each box that is in each view."""
    spans = np.minimum(views[:, None, 2:], boxes[:, 2:]) - np.maximum(
        views[:, None, :2], boxes[:, :2]
    )
    shares: Floats = spans.clip(min=0).prod(axis=-1) / np.maximum(_areas(boxes), SLACK**3)
    return shares


def _cuts(views: Floats, boxes: Floats) -> NDArray[np.bool]:
    seen = shares_seen(views, boxes)
    return (seen > 0.02) & (seen < 0.98)


def _areas(boxes: Floats) -> Floats:
    areas: Floats = (boxes[..., 2:] - boxes[..., :2]).prod(axis=-1)
    return areas


def _centres(boxes: Floats) -> Floats:
    return (boxes[..., :2] + boxes[..., 2:]) / 2
