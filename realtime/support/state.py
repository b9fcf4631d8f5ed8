"""Saving and restoring whatever a part carries from one frame to the next."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

State = dict[str, NDArray[Any]]
Saved = Mapping[str, NDArray[Any]]


class Stateful:
    """`state_keys` gives each key's attribute: a number, an array, a part or a dict of parts.

    Takes store the keys. So rename an attribute freely, but never a key.
    """

    state_keys: ClassVar[dict[str, str]] = {}

    def save(self) -> State:
        """A copy of this part's memory as named arrays, fit for `numpy.savez`."""
        state: State = {}
        for key, _, value in self._members():
            if isinstance(value, Stateful):
                state |= {f"{key}.{inner}": array for inner, array in value.save().items()}
            else:
                state[key] = np.array(value)
        return state

    def restore(self, state: Saved, prefix: str = "") -> None:
        """Go back to what `save` returned."""
        for key, attribute, value in self._members():
            if isinstance(value, Stateful):
                value.restore(state, f"{prefix}{key}.")
            else:
                array = np.array(state[prefix + key])
                setattr(self, attribute, array if array.ndim else array.item())

    def _members(self) -> Iterator[tuple[str, str, object]]:
        for key, attribute in self.state_keys.items():
            value = getattr(self, attribute)
            for name, member in (value if isinstance(value, dict) else {key: value}).items():
                yield name, attribute, member
