from contextlib import ExitStack, closing

import pytest

from inner_landscapes.control.desk import Desk
from inner_landscapes.control.setlist import Setlist


@pytest.fixture
def open_desk(log):
    with ExitStack() as stack:

        def opened(*pieces, **changes):
            setlist = stack.enter_context(closing(Setlist(list(map(str, pieces)), log)))
            setlist.start()
            return Desk(setlist, changes, log)

        yield opened


@pytest.fixture
def desk(open_desk):
    return open_desk("joy")
