import pytest

from gemji.cli import main
from gemji.config import damage, paths
from gemji.config.settings import PageAccess, load_settings
from gemji.errors import BadInput
from gemji.live.options import plan
from tests.scripted import blank_film

DAMAGED = {
    "settings.toml": 'format = 1\nvolume = 30\nspeech = "fu',
    "lesson.json": "",
    "lens.json": "\0" * 64,
    "corners.json": '{"format": 1, "pix',
    "gemmea.toml": 'format = 1\nstarts = """\na9',
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    return tmp_path


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return str(blank_film(tmp_path_factory.mktemp("film") / "game.avi", 0.5))


@pytest.mark.parametrize("name", DAMAGED)
def test_a_box_names_a_damaged_file_once_leaves_it_and_starts(home, film, capsys, name):
    (home / name).write_text(DAMAGED[name])
    assert main(["watch", film, "--batch", "--resume"]) == 0
    out, err = capsys.readouterr()
    assert out.lower().count(f"the {name.split('.')[0]} file is damaged") == 1
    assert "The referee is ready" in out
    assert name in err
    assert (home / name).read_text() == DAMAGED[name]


@pytest.mark.parametrize("name", DAMAGED)
def test_someone_at_a_keyboard_gets_one_line_instead(home, film, capsys, name):
    (home / name).write_text(DAMAGED[name])
    assert main(["watch", film, "--batch"]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), name in err) == ("", 1, True)


@pytest.mark.parametrize("name", DAMAGED)
def test_a_reset_keeps_every_damaged_file_beside_it(home, name):
    kind = name.split(".")[0]
    for _ in range(2):
        (home / name).write_text(DAMAGED[name])
        assert [found.kind for found in damage.find_damage()] == [kind]
        damage.reset(kind)
        assert damage.find_damage() == ()
    assert [path.read_text() for path in home.glob("*.damaged-*")] == [DAMAGED[name]] * 2


@pytest.mark.parametrize("kind", ["settings", "lens", "page", "../settings"])
def test_what_is_not_damaged_is_never_reset(home, kind):
    paths.settings_file().write_text("volume = 30")
    with pytest.raises(BadInput, match="not damaged"):
        damage.reset(kind)
    assert [path.name for path in home.iterdir()] == ["settings.toml"]


def test_the_sound_lines_of_torn_settings_hold_before_and_after_a_reset():
    paths.settings_file().write_text(DAMAGED["settings.toml"])
    assert plan(resume=True).settings.volume == 30
    damage.reset("settings")
    assert (load_settings().volume, load_settings().page) == (30, PageAccess.LOCAL)


@pytest.mark.parametrize(("text", "page"), [("\0" * 99, "network"), ("page = none\nvol", "none")])
def test_a_service_keeps_the_page_that_resets_its_settings_unless_told_not_to(
    monkeypatch, text, page
):
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    paths.settings_file().write_text(text)
    assert plan(resume=True).settings.page == page


def test_a_box_starts_with_the_name_of_its_display_torn(film, capsys):
    paths.settings_file().write_text('display = "ssd13')
    assert main(["watch", film, "--resume", "--speaker", "none", "--port", "0"]) == 0
    assert "no display called ssd13" in capsys.readouterr().err
