"""The registry of styles. Each brings its own settings, and says what they cost."""

from pkgutil import resolve_name
from typing import Any

from .style import Style as Style

_CLASSES = {
    "brush": "brush.brush:Brush",
    "classic": "classic:Classic",
}
STYLES: dict[str, type[Style[Any]]] = {
    name: resolve_name(f"{__name__}.{where}") for name, where in _CLASSES.items()
}
