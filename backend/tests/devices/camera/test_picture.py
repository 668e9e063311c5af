import base64
import struct

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from rig import media, patterns
from studio.devices.camera.capture import READABLE, Frame
from studio.devices.camera.lighting import judge_lighting
from studio.devices.camera.picture import classify, decode, from_data_uri, sample, to_data_uri

each_format = pytest.mark.parametrize("code", ["YUYV", "NV12", "YU12", "MJPG"])
SMALL = patterns.filmed(patterns.no_signal_bars((16, 8)), seed=1)
SCREENSHOT = b"P6\n16 8\n255\n" + SMALL.tobytes()


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    return Image.open(media.camera_still(tmp_path_factory.mktemp("room"), patterns.SIZE))


def through(code, picture):
    return decode(Frame(code, *picture.size, 0, patterns.pack(picture, code)))


def condition(code, *pictures, **options):
    return classify([sample(through(code, picture)) for picture in pictures], **options)


@each_format
def test_colours_survive(code):
    for colour in ("#d6a37e", "blue", "black", "white"):
        sent = patterns.flat(colour)
        assert through(code, sent).getpixel((9, 9)) == pytest.approx(sent.getpixel((9, 9)), abs=4)


@each_format
def test_what_is_not_a_picture(code, room):
    bars = patterns.no_signal_bars()
    assert condition(code, bars, bars) == "bars"
    assert condition(code, patterns.filmed(bars, 1, gain=0.75)) == "bars"
    for colour, expected in (("blue", "blue"), ("#000080", "blue"), ("black", "black"), ("#008700", "blank")):
        assert condition(code, patterns.flat(colour), patterns.flat(colour)) == expected
    assert condition(code, *(patterns.filmed(patterns.flat("#080808"), seed) for seed in (1, 2))) == "black"
    assert condition(code, room, room, room) == "frozen"
    assert condition(code, room, room, room, may_be_still=True) == "live"


@each_format
@pytest.mark.parametrize("gain", [1, 0.2, 0.05])
def test_a_dim_and_still_room_is_live(code, room, gain):
    assert condition(code, *(patterns.filmed(room, seed, gain, noise=0.7) for seed in range(3))) == "live"


def test_a_bare_wall_is_live_and_nothing_is_no_frames():
    assert condition("YUYV", *(patterns.filmed(patterns.flat("#b0a898"), seed) for seed in (1, 2))) == "live"
    assert classify([]) == classify([None]) == "no_frames"


def test_padded_rows(room):
    packed, row = patterns.pack(room, "YUYV"), 2 * room.width
    padded = b"".join(packed[at : at + row] + bytes(64) for at in range(0, len(packed), row))
    assert decode(Frame("YUYV", *room.size, row + 64, padded)) == through("YUYV", room)


def assert_judged_or_refused(picture):
    """None is the refusal. Whatever else comes must go through all that is done with a picture."""
    if picture is not None:
        assert picture.mode == "RGB"
        assert classify([sample(picture)]) != "no_frames"
        assert judge_lighting(picture).status in ("ok", "warn")
        assert to_data_uri(picture).startswith("data:image/jpeg;base64,/9j/")


@st.composite
def damaged(draw, data):
    """With a few bytes changed, and perhaps cut short."""
    changed = bytearray(data)
    for at, value in draw(st.lists(st.tuples(st.integers(0, len(data) - 1), st.integers(0, 255)), max_size=4)):
        changed[at] = value
    return bytes(changed[: draw(st.none() | st.integers(0, len(data)))])


@given(st.sampled_from(READABLE), st.integers(0, 20), st.integers(0, 20), st.integers(0, 50), st.binary(max_size=600))
@example("GREY", 0, 0, 0, b"")
def test_arbitrary_bytes_are_a_picture_or_refused(code, width, height, stride, data):
    picture = decode(Frame(code, width, height, stride, data))
    assert_judged_or_refused(picture)
    assert picture is None or picture.size == (width, height)


@each_format
@settings(max_examples=40)
@given(st.data())
def test_a_frame_that_is_cut_short_is_refused(code, data):
    packed = patterns.pack(SMALL, code)
    # A JPEG's last bytes only mark its end.
    kept = data.draw(st.integers(0, len(packed) - (8 if code == "MJPG" else 1)))
    assert decode(Frame(code, *SMALL.size, 0, packed[:kept])) is None


@given(damaged(patterns.pack(SMALL, "MJPG")))
def test_a_damaged_jpeg_is_a_picture_or_refused(data):
    assert_judged_or_refused(decode(Frame("MJPG", *SMALL.size, 0, data)))


def test_a_jpeg_that_claims_to_be_enormous_is_refused():
    packed = patterns.pack(SMALL, "MJPG")
    at = packed.index(b"\xff\xc0") + 5
    assert (
        decode(Frame("MJPG", *SMALL.size, 0, packed[:at] + struct.pack(">HH", 9000, 9000) + packed[at + 4 :])) is None
    )


def test_a_format_that_was_not_asked_for_is_refused():
    assert decode(Frame("RGB3", *SMALL.size, 0, SMALL.tobytes())) is None


@given(damaged(SCREENSHOT).map(lambda data: f"data:image/ppm;base64,{base64.b64encode(data).decode()}") | st.text())
def test_a_damaged_screenshot_is_a_picture_or_refused(uri):
    assert_judged_or_refused(from_data_uri(uri))


def test_a_whole_screenshot_is_read():
    assert from_data_uri(f"data:image/ppm;base64,{base64.b64encode(SCREENSHOT).decode()}").tobytes() == SMALL.tobytes()


def portrait(face, wall, *, other_cheek=None, window=None):
    picture = Image.new("L", (320, 180), wall)
    draw = ImageDraw.Draw(picture)
    if window:
        draw.rectangle((190, 0, 320, 120), window)
    draw.ellipse((90, 120, 230, 260), 60)
    draw.ellipse((125, 40, 195, 130), face)
    if other_cheek:
        draw.pieslice((125, 40, 195, 130), 90, 270, other_cheek)
    return picture.convert("RGB")


@pytest.mark.parametrize(
    ("picture", "said"),
    [
        (portrait(150, 120), "even"),
        (portrait(70, 190), "even"),
        (portrait(150, 20), "even"),
        (portrait(150, 120, other_cheek=115), "even"),
        (portrait(35, 30), "too dark"),
        (portrait(255, 200), "blown out"),
        (portrait(55, 110, window=250), "backlit"),
        (portrait(180, 100, other_cheek=60), "shadow on the left"),
        (portrait(60, 100, other_cheek=180), "shadow on the right"),
    ],
)
def test_lighting(picture, said):
    verdict = judge_lighting(picture)
    assert said in verdict.message
    assert (verdict.status, bool(verdict.remedy)) == (("ok", False) if said == "even" else ("warn", True))
