"""What settings are declared with, by `settings.py` and by each style."""

from typing import Annotated, Any

from pydantic import Field

MOST_FACTOR = 4

Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=MOST_FACTOR)]
Scale = Annotated[float, Field(ge=0.25, le=4)]


def setting(default: object, meaning: str, **limits: Any) -> Any:
    return Field(default, description=meaning, **limits)
