import pypdfium2
import pytest

from gemji.cli import main


def test_a_kit_is_saved_and_may_be_made_again_for_other_paper(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["kit", "roots"]) == 0
    assert main(["kit", "Roots", "--paper", "Letter", "--output", "gemji-roots.pdf"]) == 0
    assert pypdfium2.PdfDocument("gemji-roots.pdf")[0].get_size() == (612, 792)
    assert "gemji-roots.pdf" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["chess"], "Choose from tiles, roots"),
        (["tiles", "--paper", "a5"], "Choose from a4, letter"),
        (["tiles", "--output", "letter.pdf"], "holds something else"),
        (["tiles", "--tile-mm", "25"], "comes in one size"),
        (["roots", "--tile-mm", "2.5"], "for tiles of 10 to 80 mm, not 2.5"),
        (["roots", "--tile-mm", "nan"], "for tiles of 10 to 80 mm"),
        (["tiles", "--output", "."], "Cannot save"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(tmp_path, monkeypatch, capsys, arguments, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "letter.pdf").write_bytes(b"%PDF-1.4 Dear Ann")
    assert main(["kit", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"%PDF-1.4 Dear Ann"]
