import pytest


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("GEMJI_MQTT_PASSWORD", raising=False)
