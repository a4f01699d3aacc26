import random
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageFile

from gemji.cameras import picture_files
from gemji.cameras.picture_files import load_picture
from gemji.errors import BadInput

ORIENTATION = 0x0112
RGB = np.zeros((32, 64, 3), np.uint8)
RGB[:16, :32], RGB[:16, 32:], RGB[16:, :32] = (200, 30, 30), (30, 200, 30), (30, 30, 200)
BGR = RGB[..., ::-1]


@pytest.fixture(autouse=True, scope="module")
def write_heic():
    pillow_heif.register_heif_opener()


def assert_shows(picture, wanted):
    assert (picture.shape, picture.dtype) == (wanted.shape, np.uint8)
    assert picture.flags.c_contiguous and picture.flags.writeable
    assert picture[8::16, 8::16].astype(int) == pytest.approx(
        wanted[8::16, 8::16].astype(int), abs=8
    )


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        ("jpg", "RGB"),
        ("jpg", "CMYK"),
        ("png", "RGBA"),
        ("png", "P"),
        ("webp", "RGB"),
        ("webp", "RGBA"),
        ("heic", "RGB"),
        ("bmp", "RGB"),
        ("tif", "RGB"),
    ],
)
def test_each_format_gives_its_colours_under_any_name(tmp_path, suffix, mode):
    path = tmp_path / f"table.{suffix}"
    Image.fromarray(RGB).convert(mode, palette=Image.Palette.ADAPTIVE).save(path, quality=95)
    assert_shows(load_picture(path.rename(tmp_path / "échiquier 棋.jpeg")), BGR)


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        ("jpg", "RGB"),
        ("jpg", "CMYK"),
        ("png", "RGBA"),
        ("webp", "RGB"),
        ("heic", "RGB"),
        ("tif", "RGB"),
        ("tif", "RGBA"),
    ],
)
@pytest.mark.parametrize(
    ("tag", "upright"),
    [(3, BGR[::-1, ::-1]), (6, np.rot90(BGR, -1)), (8, np.rot90(BGR)), (2, BGR[:, ::-1])],
    ids=["half", "right", "left", "mirrored"],
)
def test_the_rotation_tag_is_obeyed_once(tmp_path, suffix, mode, tag, upright):
    exif, path = Image.Exif(), tmp_path / f"phone.{suffix}"
    exif[ORIENTATION] = tag
    Image.fromarray(RGB).convert(mode).save(path, exif=exif.tobytes(), quality=95)
    assert_shows(load_picture(path), upright)


def test_a_broken_tag_does_not_spoil_the_picture(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "odd.png", exif=b"Exif\0\0nonsense")
    assert_shows(load_picture(tmp_path / "odd.png"), BGR)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_a_rotation_tag_that_points_past_the_end_turns_nothing(tmp_path, suffix):
    one_tag = struct.pack(">2sHIHHHIII", b"MM", 42, 8, 1, ORIENTATION, 4, 2, 9999, 0)
    path = tmp_path / f"odd.{suffix}"
    Image.fromarray(RGB).save(path, exif=b"Exif\0\0" + one_tag, quality=95)
    assert_shows(load_picture(path), BGR)


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
@pytest.mark.parametrize("grey", [True, False])
def test_grey_and_deep_pngs_keep_their_levels(tmp_path, depth, grey):
    levels = (BGR[..., 2] if grey else BGR).astype(depth) * (257 if depth is np.uint16 else 1)
    cv2.imwrite(str(tmp_path / "deep.png"), levels)
    assert_shows(load_picture(tmp_path / "deep.png"), BGR[..., [2, 2, 2]] if grey else BGR)


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_is_transparent_becomes_grey(tmp_path, mode):
    Image.new(mode, (4, 4), 0).save(tmp_path / "clear.png")
    assert np.all(load_picture(tmp_path / "clear.png") == 128)


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_huge_picture_comes_reduced_and_upright(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(picture_files, "LONGEST_SIDE_PIXELS", 64)
    exif, path = Image.Exif(), tmp_path / f"huge.{suffix}"
    exif[ORIENTATION] = 6
    Image.fromarray(RGB.repeat(4, 0).repeat(4, 1)).save(path, exif=exif, quality=95)
    assert_shows(load_picture(path), np.rot90(BGR, -1))


def test_fifty_megapixels_are_read(tmp_path):
    Image.new("L", (8160, 6144), 90).save(tmp_path / "phone.jpg")
    picture = load_picture(tmp_path / "phone.jpg")
    assert picture.shape == (3072, 4080, 3)
    assert picture[-1, -1, 0] == 90


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_past_the_limit_nothing_is_decoded(tmp_path, monkeypatch, side):
    path = tmp_path / "vast.png"
    Image.new("L", (1, 1)).save(path)
    content = bytearray(path.read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("decoded"))
    with pytest.raises(BadInput, match="more than 120 megapixels"):
        load_picture(path)


def test_each_bad_file_is_named_with_its_cause(tmp_path):
    (tmp_path / "empty.jpg").touch()
    noise = np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8)
    (tmp_path / "cut.jpg").write_bytes(cv2.imencode(".jpg", noise)[1].tobytes()[:3000])
    causes = {"gone.jpg": "no file", "empty.jpg": "not a picture", "cut.jpg": "cut short"}
    for name, cause in (causes | {"": "is a folder"}).items():
        with pytest.raises(BadInput, match=cause) as refusal:
            load_picture(tmp_path / name)
        assert str(tmp_path / name) in str(refusal.value)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "bmp"])
def test_damage_anywhere_gives_a_picture_or_one_line(tmp_path, capfd, suffix):
    exif, path, chance = Image.Exif(), tmp_path / f"table.{suffix}", random.Random(0)
    exif[ORIENTATION], exif[0x010F] = 6, "Maker"
    Image.fromarray(RGB).save(path, exif=exif.tobytes())
    whole, refused = path.read_bytes(), 0
    for _ in range(60):
        content = bytearray(whole)
        for _ in range(3):
            content[chance.randrange(min(len(whole), 400))] = chance.randrange(256)
        path.write_bytes(content)
        try:
            assert load_picture(path).shape[2] == 3
        except BadInput:
            refused += 1
    assert refused
    assert capfd.readouterr() == ("", "")
