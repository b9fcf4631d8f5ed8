"""The one exception that users are meant to see."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches
from fractions import Fraction
from numbers import Real
from typing import cast


class LandscapeError(Exception):
    """Something the user can put right. The message is one line: the cause, then the remedy."""


def describe(error: Exception) -> str:
    """The line that a user sees."""
    if isinstance(error, OSError):
        return f"{error}. Check the path, its permissions and the room on the disk."
    return str(error) if isinstance(error, LandscapeError) else f"That failed with {error!r}."


def suggestion(word: str, known: Iterable[str]) -> str:
    """A 'Did you mean' sentence with a leading space, or nothing where no known word is close."""
    close = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def needs_extra(what: str, extra: str) -> LandscapeError:
    """It names this Python, since the start script's is not the one that a bare `pip` has."""
    command = f'{sys.executable} -m pip install "inner-landscapes[{extra}]"'
    return LandscapeError(f"{what} needs the {extra} extra. Install it with: {command}")


def needs_model(what: str, naming: str) -> LandscapeError:
    return LandscapeError(
        f"{what} needs {naming}. Make one with `inner-landscapes match learn LIBRARY -o MODEL`, "
        "where LIBRARY has a folder of pictures and songs for each mood."
    )


def check_format(stored: object, found: int, newest: int) -> None:
    if found > newest:
        raise LandscapeError(
            f"{stored} has format {found}, and this release reads {newest}. "
            "Upgrade Inner Landscapes."
        )


def check_range(what: str, value: object, limits: tuple[float, float]) -> None:
    if not (isinstance(value, Real) and limits[0] <= cast(float, value) <= limits[1]):
        shown = float(value) if isinstance(value, Fraction) else value
        shown = repr(value) if isinstance(value, str) else shown
        raise LandscapeError(f"{what} cannot be {shown}. It takes {limits[0]} to {limits[1]}.")


def whole_number(what: str, value: float, limits: tuple[int, int]) -> int:
    """Sound libraries give a rate as 44100.0."""
    check_range(what, value, limits)
    if value != int(value):
        raise LandscapeError(f"{what} cannot be {value}. It takes a whole number.")
    return int(value)
