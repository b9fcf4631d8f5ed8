from contextlib import ExitStack, closing

import pytest

from inner_landscapes.control.controller import Controller
from inner_landscapes.pieces.setlist import Setlist


@pytest.fixture
def open_controller():
    with ExitStack() as stack:

        def opened(*pieces, **changes):
            setlist = stack.enter_context(closing(Setlist(list(map(str, pieces)))))
            setlist.start()
            return Controller(setlist, changes)

        yield opened


@pytest.fixture
def controller(open_controller):
    return open_controller("joy")
