import os
import stat
from pathlib import Path

import pytest

from gemji.config import files
from gemji.config.encoding import decode
from gemji.errors import BadInput

TEXT = "game: roots\n# Zo\xeb \u2013 J\xf6rg\nc3 NS\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding), Path("x")) == TEXT


def test_files_that_are_too_big_missing_or_not_text_are_refused(tmp_path):
    path = tmp_path / "record"
    with pytest.raises(BadInput, match="no such file"):
        files.read_text(path)
    path.write_bytes(b"\x89PNG\r\n\0\0\0\0")
    with pytest.raises(BadInput, match="not a text file"):
        files.read_text(path)
    with pytest.raises(BadInput, match="over the limit"):
        files.read_text(path, limit_bytes=9)


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "kept"
    files.save(path, b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="no space left"):
        files.save(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_saving_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    files.save(link, b"new")
    assert link.is_symlink()
    assert target.read_bytes() == b"new"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_a_newer_format_is_neither_read_nor_replaced(tmp_path):
    path = tmp_path / "lens.json"
    assert files.load_json(path, 1) is None
    files.save_json(path, 2, {"fx": 5})
    with pytest.raises(BadInput, match=r"lens\.json is in format 2"):
        files.load_json(path, 1)
    with pytest.raises(BadInput, match="format 2"):
        files.save_json(path, 1, {})
    assert files.load_json(path, 2) == {"format": 2, "fx": 5}


@pytest.mark.parametrize("content", ["", "[1]", '{"format": 1', "[" * 9000, '{"format": true}'])
def test_damaged_json_is_named_and_can_be_replaced(tmp_path, content):
    path = tmp_path / "lens.json"
    path.write_text(content)
    with pytest.raises(BadInput, match=r"lens\.json"):
        files.load_json(path, 1)
    files.save_json(path, 1, {})
    assert files.load_json(path, 1) == {"format": 1}


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "gbk", "utf-8"])
def test_a_comment_in_another_alphabet_spoils_nothing(encoding):
    comment = "P\u0159\xedli\u0161 \u041f\u0440\u0438 \u4f60\u597d \u2605\u2605\u2605 \xc5"
    content = f"game: roots\n# {comment}\nc3 NS\n".encode(encoding, "ignore")
    assert decode(content, Path("x")).split("\n")[::2] == ["game: roots", "c3 NS"]


@pytest.mark.parametrize("zeros", [1, 2, 17, 4096])
def test_a_log_that_ends_in_zeros_is_not_taken_for_utf_16(zeros):
    log = (Path(__file__).parents[2] / "samples" / "log-1.jsonl").read_bytes()
    for length in range(40, len(log), 97):
        assert (
            decode(log[:length] + bytes(zeros), Path("x")) == log[:length].decode() + "\0" * zeros
        )
