"""The supervisor, with real children."""

from contextlib import closing

import psutil
import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.support.processes import ChildError, Priority, Supervisor

JOB = "tests.support.test_processes:divide"


def divide(pipe, dividend):
    while True:
        pipe.send(dividend / pipe.recv())


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda child, _: child.send(0), "ZeroDivisionError"),
        (lambda _, process: process.kill(), "It has stopped"),
        (lambda _, process: process.suspend(), "It has frozen"),
    ],
)
def test_a_fault_is_one_error_and_leaves_no_process(fault, cause):
    with closing(Supervisor(JOB, Priority.NORMAL, "It has {}")) as child:
        child.start(6)
        child.send(3)
        assert child.receive() == 2
        fault(child, process := psutil.Process(child.process.pid))
        with pytest.raises(LandscapeError, match=cause):
            child.receive(1 if "frozen" in cause else None)
        assert (process.is_running(), child.process) == (False, None)
    with pytest.raises(ChildError):
        child.start(6)
