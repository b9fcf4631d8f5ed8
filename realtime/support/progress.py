"""How long jobs say how far they are."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]  # done, out of a total if one is known


def unwatched(done: int, total: int | None) -> None:
    """The progress of a job that nobody is watching."""
