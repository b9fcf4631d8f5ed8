"""Write docs/settings.md from the tables of settings, actions and signals."""

from collections.abc import Sequence
from pathlib import Path

from inner_landscapes import actions
from inner_landscapes.analysis.signals import SIGNALS
from inner_landscapes.settings import table

PAGE = Path(__file__).parents[2] / "docs/settings.md"
OPENING = """\
# Settings and actions

## Settings

Put a setting in a [preset](pieces.md#presets), as `focus = [0.4, 0.3]`, or on the command line, as
`--set focus=0.4,0.3`. The defaults here apply where the preset is silent. Those marked Brush or
Classic affect only that style, and those marked Live affect only `play` and `show`. All can be
changed [during a performance](performing.md), or
[during a video](commands.md#changes-during-a-video).

| Setting | Default | Takes | Meaning |
|---|---|---|---|
"""
ACTIONS = """
## Actions

[Keys, OSC and MIDI](performing.md) all reach these. One that takes 0 or 1 turns over when it
is given nothing.

| Action | Keys | Takes | Meaning |
|---|---|---|---|
"""
ROUTED = """
## Signals

A [route](looks.md#routes) can follow any of these.

| Signal | Meaning |
|---|---|
"""


def page() -> str:
    signals = [(name, signal.meaning) for name, signal in SIGNALS.items()]
    return OPENING + _rows(table()) + ACTIONS + _rows(actions.table()) + ROUTED + _rows(signals)


def _rows(rows: Sequence[tuple[str, ...]]) -> str:
    return "".join(f"| `{name}` | {' | '.join(rest)} |\n" for name, *rest in rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
