"""A private PulseAudio whose speakers its microphone hears, and the faults that can befall it."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SCRIPT = Path(__file__).with_name("with-audio-rig")


@dataclass(frozen=True)
class Rig:
    env: dict[str, str]

    def run(self, *line: str) -> str:
        return subprocess.check_output(line, env=self.env, text=True)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def start(self) -> None:
        subprocess.run([Path(self.env["AUDIO_RIG"], "start")], env=self.env, check=True)

    def freeze(self) -> None:
        self._signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal(signal.SIGCONT)

    def offer(self, **others: "Rig") -> None:
        """List these rigs as devices, by these names and in this order, ahead of the default."""
        lines = [
            f'pcm.{name} {{ type pulse server "{rig.env["PULSE_SERVER"]}" }}\n'
            for name, rig in (others | {"default": self}).items()
        ]
        Path(self.env["ALSA_CONFIG_PATH"]).write_text("".join(lines))

    def _signal(self, number: int) -> None:
        os.kill(int(Path(self.env["AUDIO_RIG"], "pid").read_text()), number)


@contextmanager
def open_rig() -> Iterator[Rig]:
    line = [str(SCRIPT), "sh", "-c", "env -0; echo END; read _"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as script:
        assert script.stdout is not None
        told = b""
        while not told.endswith(b"\0END\n") and (more := script.stdout.readline()):
            told += more
        yield Rig(dict(entry.split("=", 1) for entry in told.decode().split("\0")[:-1]))
