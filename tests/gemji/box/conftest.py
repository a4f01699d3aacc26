import tempfile
from pathlib import Path

import pytest

from gemji.box import wifi


@pytest.fixture(autouse=True)
def wifi_folder(tmp_path, monkeypatch):
    """The service's environment. A socket's path must be short."""
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv(wifi.FOLDER_VARIABLE, folder)
        yield Path(folder)
