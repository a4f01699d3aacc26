import re
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

from gemji.config.settings import Settings, Speech, load_settings, save_settings, template
from gemji.errors import BadInput

SAMPLE = Path(__file__).parents[2] / "samples" / "settings-1.toml"


def load(tmp_path, text):
    (tmp_path / "settings.toml").write_text(text, encoding="utf-8")
    return load_settings(tmp_path / "settings.toml")


def test_no_file_and_the_template_both_give_the_defaults(tmp_path):
    assert load_settings(tmp_path / "none") == load(tmp_path, template()) == Settings()


def test_the_template_shows_every_setting_with_its_true_default():
    shown = tomllib.loads("\n".join(re.findall(r"^# (\w+ = .*)", template(), re.MULTILINE)))
    assert shown == asdict(Settings())


def test_format_1_reads_as_a_toml_parser_reads_it():
    expected = tomllib.loads(SAMPLE.read_text())
    del expected["format"]
    assert load_settings(SAMPLE) == Settings(**expected)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("SPEECH = Full", Settings(speech=Speech.FULL)),
        ("speech\t=\t\u201cfull\u201d  # loud", Settings(speech=Speech.FULL)),
        ("My referee\n\nFoul-Wait-Seconds: 2,5", Settings(foul_wait_seconds=2.5)),
        ('```toml\nspeaker = ""\n```', Settings()),
        ('volume = "30"', Settings(volume=30)),
        ('source = "C:\\Users\\Zo\xeb\\film.mp4"', Settings(source="C:\\Users\\Zo\xeb\\film.mp4")),
        ('source = "C:\\new\\film.mp4"', Settings(source="C:\\new\\film.mp4")),
        ('speaker = "Zo\xeb\u2019s \u2013 USB"', Settings(speaker="Zo\xeb\u2019s \u2013 USB")),
        ("source = 0\ndisplay = NONE", Settings(source="0")),
    ],
)
def test_settings_as_people_type_them(tmp_path, typed, expected):
    assert load(tmp_path, typed) == expected


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("\nvolumn = 3", "line 2: there is no setting volumn; the nearest is volume"),
        ("volume = 101", "whole number from 0 to 100"),
        ("volume = 1.5", "whole number"),
        ("foul_wait_seconds = nan", "a number from 0 to 60"),
        ("speech = loud", "one of tones, brief, full"),
        ("volume = 1\nVolume = 2", "line 2: volume is set twice"),
        ("volume 30\nspeech = full", "line 1: this is not a setting"),
        ("shiny = 1\nformat = 2", "is in format 2"),
    ],
)
def test_mistakes_are_named(tmp_path, typed, message):
    with pytest.raises(BadInput, match=message):
        load(tmp_path, typed)


def test_saving_keeps_comments_and_refuses_what_would_not_load(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text("# Ours\nVOLUME = 10\n# speech = brief\n")
    changes = {"volume": 20, "speech": "full", "speaker": 'a "b"\nvolume = 1\\n'}
    assert save_settings(changes, path) == load_settings(path) == Settings(**changes)
    saved = path.read_text()
    assert saved.startswith('# Ours\nvolume = 20\nspeech = "full"\n')
    with pytest.raises(BadInput):
        save_settings({"volume": 200}, path)
    assert path.read_text() == saved
