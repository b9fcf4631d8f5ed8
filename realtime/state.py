"""Saving and restoring whatever a part carries from one frame to the next."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

State = dict[str, NDArray[Any]]


class Stateful:
    """A part whose memory is the attributes named in `remembers`: numbers, arrays, other parts."""

    remembers: ClassVar[tuple[str, ...]] = ()

    def save(self) -> State:
        """A copy of this part's memory as named arrays, fit for `numpy.savez`."""
        state: State = {}
        for name in self.remembers:
            value = getattr(self, name)
            if isinstance(value, Stateful):
                state |= {f"{name}.{key}": array for key, array in value.save().items()}
            else:
                state[name] = np.array(value)
        return state

    def restore(self, state: Mapping[str, NDArray[Any]], prefix: str = "") -> None:
        """Go back to what `save` returned."""
        for name in self.remembers:
            value = getattr(self, name)
            if isinstance(value, Stateful):
                value.restore(state, f"{prefix}{name}.")
            else:
                array = np.array(state[prefix + name])
                setattr(self, name, array if array.ndim else array.item())
