"""`pieces`, `looks`, `devices` and `settings`: what there is to choose from."""

from ..errors import LandscapeError
from ..support.terminal import say, show_table


def pieces() -> None:
    """List the bundled pieces."""
    from ..pieces.presets import bundled, read_preset

    presets = map(read_preset, bundled().values())
    show_table(["Piece", "About"], [(preset.name, preset.about) for preset in presets])


def looks() -> None:
    """List the looks, bundled and saved."""
    from ..pieces.looks import Looks

    rows = [(number, look.name, look.about) for number, look in enumerate(Looks().offered, 1)]
    show_table(["Number", "Look", "About"], rows)


def devices() -> None:
    """List sound inputs, sound outputs, monitors and MIDI inputs."""
    from ..audio.connection import devices as sound_devices
    from ..control.midi_port import ports
    from ..output.monitors import monitors

    def sound() -> None:
        for direction, offered in sound_devices().items():
            rows = [(d.name, d.channels, d.rate, "yes" if d.is_default else "") for d in offered]
            columns = [f"Sound {direction}", "Channels", "Hz", "Default"]
            show_table(columns, rows, f"There is no sound {direction}.")

    def screens() -> None:
        rows = [(n, m.name, f"{m.size[0]}x{m.size[1]}") for n, m in enumerate(monitors(), 1)]
        show_table(["Monitor", "Name", "Size"], rows, "No monitor is on.")

    def midi() -> None:
        show_table(["MIDI input"], [[name] for name in ports()], "There is no MIDI input.")

    for show in sound, screens, midi:
        try:
            show()
        except LandscapeError as error:
            say(str(error))


def settings() -> None:
    """List the settings, actions and signals, for presets, --set, keys, OSC, MIDI and routes."""
    from .. import actions
    from ..analysis.signals import SIGNALS
    from ..settings import table

    show_table(["Setting", "Default", "Takes", "Meaning"], table())
    show_table(["Action", "Keys", "Takes", "Meaning"], actions.table())
    show_table(["Signal", "Meaning"], [(name, s.meaning) for name, s in SIGNALS.items()])
