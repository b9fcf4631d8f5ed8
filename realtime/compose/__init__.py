"""Music from what a video or a camera sees. Only the commands import it."""

from importlib.util import find_spec

from ..errors import needs_extra

if not all(map(find_spec, ("huggingface_hub", "mido", "transformers"))):
    raise needs_extra("Composing", "compose")
