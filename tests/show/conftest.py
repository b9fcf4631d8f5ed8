import pytest

from inner_landscapes.show.file import read_show


@pytest.fixture
def show_of(tmp_path):
    def read(text):
        (tmp_path / "show.toml").write_bytes(text.encode())
        return read_show(tmp_path / "show.toml")

    return read
