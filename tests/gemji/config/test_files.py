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
