"""The HEIC files here hold `PLAIN`, saved as their names say; the installed HEIC library can only decode."""

import struct
import subprocess
import sys
import zlib
from io import BytesIO
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from vision import photo
from vision.photo import LONG_SIDE, PhotoError, load_photo

HERE = Path(__file__).parent
PATCHES = np.array([[(201, 26, 9), (0, 85, 191), (242, 205, 55)], [(35, 120, 65), (250, 250, 250), (20, 20, 30)]])
PLAIN = Image.fromarray(PATCHES.astype(np.uint8)).resize((96, 64), Image.Resampling.NEAREST)


def saved(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    return tags


def p3_profile():
    """The sRGB profile with Display P3's primaries, as XYZ under D50."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {b"r": (0.5151, 0.2412, -0.0011), b"g": (0.2920, 0.6922, 0.0419), b"b": (0.1571, 0.0666, 0.7841)}
    for name, xyz in primaries.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(name + b"XYZ") + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in xyz))
    return bytes(profile)


def in_p3():
    converted = ImageCms.profileToProfile(PLAIN, ImageCms.createProfile("sRGB"), BytesIO(p3_profile()))
    return Image.fromarray(np.asarray(converted))  # without the profile


def patches_of(pixels):
    height, width, _ = pixels.shape
    return pixels[height // 4 :: height // 2, width // 6 :: width // 3].astype(int)


def claiming_size(kind, width, height, **options):
    """A small file whose header states another size."""
    data = bytearray(saved(PLAIN, kind, **options))
    if kind == "PNG":
        struct.pack_into(">II", data, 16, width, height)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    else:
        frame_header = data.index(b"\xff\xc2" if options.get("progressive") else b"\xff\xc0")
        struct.pack_into(">HH", data, frame_header + 5, height, width)
    return bytes(data)


SAME_PICTURE = {
    "JPEG": lambda: saved(PLAIN, "JPEG", quality=95),
    "progressive": lambda: saved(PLAIN, "JPEG", quality=95, progressive=True),
    "two frames": lambda: saved(PLAIN, "MPO", quality=95, save_all=True, append_images=[PLAIN.rotate(180)]),
    "CMYK": lambda: saved(PLAIN.convert("CMYK"), "JPEG", quality=95),
    "PNG": lambda: saved(PLAIN, "PNG"),
    "palette": lambda: saved(PLAIN.quantize(), "PNG"),
    "alpha": lambda: saved(PLAIN.convert("RGBA"), "PNG"),
    "16-bit": lambda: cv2.imencode(".png", np.asarray(PLAIN, np.uint16)[..., ::-1] * 257)[1].tobytes(),
    "WebP": lambda: saved(PLAIN, "WEBP", quality=95),
    "P3 JPEG": lambda: saved(in_p3(), "JPEG", quality=98, icc_profile=p3_profile()),
    "P3 PNG with alpha": lambda: saved(in_p3().convert("RGBA"), "PNG", icc_profile=p3_profile()),
    "broken profile": lambda: saved(PLAIN, "PNG", icc_profile=b"junk"),
    **{
        name: (HERE / name).read_bytes
        for name in ("plain.heic", "turned.heic", "p3-profile.heic", "p3-tag.heic", "ten-bit.heic")
    },
}


@pytest.mark.parametrize("name", SAME_PICTURE)
def test_every_way_of_saving_gives_the_plain_picture(name):
    pixels = load_photo(SAME_PICTURE[name]())
    assert (pixels.shape, pixels.dtype) == ((64, 96, 3), np.uint8)
    assert np.abs(patches_of(pixels) - PATCHES).max() <= 9


def test_display_p3_left_unconverted_would_fail_that_test():
    assert np.abs(patches_of(load_photo(saved(in_p3(), "PNG"))) - PATCHES).max() > 25


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    list(
        enumerate(
            ["FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_90", "TRANSVERSE", "ROTATE_270"],
            2,
        )
    ),
)
def test_exif_rotation_is_undone(kind, orientation, stored):
    data = saved(PLAIN.transpose(Image.Transpose[stored]), kind, quality=95, exif=exif(orientation))
    assert np.abs(patches_of(load_photo(data)) - PATCHES).max() <= 9


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_grey_keeps_its_levels(depth):
    levels = np.arange(256).reshape(16, 16)
    image = Image.fromarray((levels * (np.iinfo(depth).max // 255)).astype(depth))
    assert (load_photo(saved(image, "PNG")) == levels[..., None]).all()


def test_what_is_transparent_becomes_white():
    assert (load_photo(saved(Image.new("RGBA", (8, 8), (200, 0, 0, 0)), "PNG")) == 255).all()


@pytest.mark.parametrize("name", ["IMG.JPG", "no extension", "wrong.png"])
def test_the_name_does_not_matter(tmp_path, name):
    (tmp_path / name).write_bytes(SAME_PICTURE["JPEG"]())
    assert load_photo(tmp_path / name).shape == (64, 96, 3)


def test_shrinking_by_strips_leaves_no_seams():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (401, 3001, 3), np.uint8))
    whole = np.asarray(noise.resize((LONG_SIDE, 274), Image.Resampling.BICUBIC), int)
    assert np.abs(load_photo(saved(noise, "PNG")) - whole).max() <= 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_200_megapixel_jpeg_is_decoded_small(tmp_path):
    Image.new("L", (16320, 12240), 128).save(tmp_path / "huge.jpg")
    script = (
        "import sys; from vision.photo import load_photo; print(*load_photo(sys.argv[1]).shape);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    *shape, peak_kb = map(int, subprocess.check_output([sys.executable, "-c", script, tmp_path / "huge.jpg"]).split())
    assert shape == [1530, 2040, 3]
    assert peak_kb < 120_000


@pytest.mark.parametrize("name", ["JPEG", "progressive", "PNG", "WebP", "plain.heic"])
def test_a_truncated_file_is_refused(name):
    data = SAME_PICTURE[name]()
    with pytest.raises(PhotoError, match="cut short"):
        load_photo(data[: len(data) * 4 // 5])


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda: b"", "empty"),
        (lambda: b"x", "not a JPEG, PNG, WebP or HEIC"),
        (lambda: b"<html>not a photo</html>", "not a JPEG, PNG, WebP or HEIC"),
        (lambda: saved(PLAIN, "TIFF"), "not a JPEG, PNG, WebP or HEIC"),
        (lambda: HERE / "absent.jpg", "No such file"),
        (lambda: claiming_size("JPEG", 20_000, 20_000), "20000 x 20000 pixels is too large.*250 megapixels"),
        (lambda: claiming_size("JPEG", 16320, 12240, progressive=True), "progressive JPEG is 70 megapixels"),
        (lambda: claiming_size("JPEG", 8000, 6000, progressive=True, subsampling=0), "35 megapixels"),
        (lambda: claiming_size("PNG", 10_000, 10_000), "PNG is 52 megapixels"),
        (lambda: claiming_size("PNG", 1_000_000, 1), "30,000 pixels a side"),
    ],
)
def test_what_is_no_usable_photo_is_named(make, fault):
    with pytest.raises(PhotoError, match=fault):
        load_photo(make())


@pytest.mark.parametrize(("kind", "name"), [("HEIC", "plain.heic"), ("WebP", "WebP")])
def test_each_format_has_its_pixel_limit(monkeypatch, kind, name):
    monkeypatch.setitem(photo.MAX_MEGAPIXELS, kind, 0.006)
    with pytest.raises(PhotoError, match="too large"):
        load_photo(SAME_PICTURE[name]())


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.jpg").open("wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(PhotoError, match="101 MB; the limit is 100 MB"):
        load_photo(tmp_path / "big.jpg")


@pytest.mark.parametrize("name", SAME_PICTURE)
def test_damaged_bytes_give_a_picture_or_one_line(name):
    random, whole = Random(3), SAME_PICTURE[name]()
    for _ in range(25):
        data = bytearray(whole)
        data[random.randrange(len(data))] = random.randrange(256)
        try:
            assert load_photo(bytes(data)).shape[2] == 3
        except PhotoError as error:
            assert len(str(error).splitlines()) == 1
