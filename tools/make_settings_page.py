"""Write docs/settings.md from the table of settings."""

from pathlib import Path

from inner_landscapes.settings import table

PAGE = Path(__file__).parents[1] / "docs/settings.md"
OPENING = """\
# Settings

Put a setting in a [preset](pieces.md#presets), as `focus = [0.4, 0.3]`, or on the command line, as
`--set focus=0.4,0.3`. The defaults here apply where the preset is silent. Those marked Brush or
Classic affect only that style.

| Setting | Default | Takes | Meaning |
|---|---|---|---|
"""


def page() -> str:
    return OPENING + "".join(f"| `{name}` | {' | '.join(rest)} |\n" for name, *rest in table())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
