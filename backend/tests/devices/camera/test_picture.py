import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from rig import media, patterns
from studio.devices.camera.capture import READABLE, Frame
from studio.devices.camera.lighting import judge_lighting
from studio.devices.camera.picture import classify, decode, sample

each_format = pytest.mark.parametrize("code", ["YUYV", "NV12", "YU12", "MJPG"])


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


@given(st.sampled_from(READABLE), st.integers(0, 20), st.integers(0, 20), st.integers(0, 50), st.binary(max_size=600))
def test_a_damaged_frame_never_crashes(code, width, height, stride, data):
    picture = decode(Frame(code, width, height, stride, data))
    assert picture is None or picture.size == (width, height)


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
