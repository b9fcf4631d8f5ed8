"""Music from a picture, a video or a camera. Only the commands import it."""

from importlib.util import find_spec

from .. import network  # noqa: F401, for what it sets before torch loads
from ..errors import needs_extra

if not all(map(find_spec, ("huggingface_hub", "mido", "transformers"))):
    raise needs_extra("Composing", "compose")
