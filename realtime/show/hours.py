"""Opening hours, by the computer's own clock and time zone."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from ..actions import Apply, Control
from ..errors import LandscapeError, suggestion
from ..support.logs import log

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY_MINUTES = 24 * 60
WEEK_MINUTES = 7 * DAY_MINUTES
DASH = r"\s*[-\u2013\u2014]\s*"
TIME = r"([01]?\d|2[0-3]|24(?=.00))[:.]([0-5]\d)"

Span = tuple[int, int]  # in minutes: its start, from Monday's, and its length


@dataclass(frozen=True)
class Hours:
    spans: tuple[Span, ...] = ((0, WEEK_MINUTES),)

    def is_open(self, now: datetime | None = None) -> bool:
        minute = _minute(now or datetime.now())
        return any((minute - start) % WEEK_MINUTES < length for start, length in self.spans)

    def in_words(self, now: datetime | None = None) -> str:
        """With the time, which gives a wrong clock away."""
        if self.is_open(now := now or datetime.now()):
            return f"It is {now:%a %H:%M}, and the show is open."
        wait = min((start - _minute(now)) % WEEK_MINUTES for start, _ in self.spans)
        opening = now + timedelta(minutes=wait)
        return f"It is {now:%a %H:%M}, and the show is closed until {opening:%a %H:%M}."


class HoursControl(Control):
    """Blacks the painting out and holds it still while the show is closed."""

    def __init__(self, hours: Hours) -> None:
        self._hours, self._was_open = hours, True

    @property
    def news(self) -> str:
        return "" if self._was_open else "closed"

    def poll(self, apply: Apply) -> None:
        if (is_open := self._hours.is_open()) != self._was_open:
            self._was_open = is_open
            log.info(self._hours.in_words())
            apply("blackout", int(not is_open))
            apply("freeze", int(not is_open))


def spans_of(days: str, times: object) -> dict[int, list[Span]]:
    """By day, from 'sat' or 'tue-fri', and '10:00-18:00', several of those, or 'closed'."""
    ends = [_day(name) for name in re.split(DASH, days.strip(), maxsplit=1)]
    numbers = [(ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1)]
    texts = times if isinstance(times, list) else str(times).split(",")
    daily = [_span(str(text)) for text in texts if str(text).strip().lower() != "closed"]
    return {day: [(day * DAY_MINUTES + at, length) for at, length in daily] for day in numbers}


def _minute(now: datetime) -> int:
    return now.weekday() * DAY_MINUTES + now.hour * 60 + now.minute


def _day(name: str) -> int:
    for number, day in enumerate(DAYS):
        if len(name) >= 3 and day.startswith(name.lower()):
            return number
    hint = suggestion(name, DAYS) or " Write days like sat or tue-fri."
    raise LandscapeError(f"'{name}' is not a day.{hint}")


def _span(text: str) -> Span:
    """One that closes before it opens runs past midnight."""
    if not (found := re.fullmatch(TIME + DASH + TIME, text.strip())):
        raise LandscapeError(
            f'Hours cannot be {text!r}. Write them like "10:00-18:00", on the 24-hour clock.'
        )
    opens, closes = (int(found[n]) * 60 + int(found[n + 1]) for n in (1, 3))
    if len(found[3]) == 1 and closes < opens <= DAY_MINUTES // 2:
        evening = f"{int(found[3]) + 12}:{found[4]}"
        raise LandscapeError(
            f"{text!r} could close at {evening} or 0{found[3]}:{found[4]}. Write which."
        )
    return opens, (closes - opens) % DAY_MINUTES or DAY_MINUTES
