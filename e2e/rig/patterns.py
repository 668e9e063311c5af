"""What a camera or a capture device might send, drawn and then packed as V4L2 would deliver it."""

import io

import numpy as np
from PIL import Image, ImageDraw

SIZE = (320, 180)
BARS = ("white", "yellow", "cyan", "#00ff00", "magenta", "red", "blue", "black")


def no_signal_bars(size: tuple[int, int] = SIZE) -> Image.Image:
    """Magewell's, redrawn from a description."""
    width, height = size
    picture = Image.new("RGB", size)
    draw = ImageDraw.Draw(picture)
    for index, colour in enumerate(BARS):
        draw.rectangle((index * width / 8, 0, width, height), colour)
    draw.rectangle((0.18 * width, 0.41 * height, 0.82 * width, 0.55 * height), "white")
    draw.text((0.43 * width, 0.45 * height), "No Signal", "black")
    return picture


def flat(colour: str, size: tuple[int, int] = SIZE) -> Image.Image:
    return Image.new("RGB", size, colour)


def filmed(picture: Image.Image, seed: int, gain: float = 1, noise: float = 1.5) -> Image.Image:
    """Through a sensor, whose noise is never the same twice."""
    pixels = np.asarray(picture) * gain + np.random.default_rng(seed).normal(
        0, noise, (picture.height, picture.width, 1)
    )
    return Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8))


def pack(picture: Image.Image, code: str) -> bytes:
    if code == "MJPG":
        file = io.BytesIO()
        picture.save(file, "JPEG", quality=85)
        return file.getvalue()
    # BT.601, with video's limited range.
    matrix = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112.0], [112.0, -93.786, -18.214]]) / 255
    planes = (np.einsum("hwc,kc->hwk", np.asarray(picture), matrix) + np.array([16, 128, 128])).round().astype(np.uint8)
    y, u, v = (planes[..., index] for index in range(3))
    if code == "YUYV":
        return np.stack([y[:, ::2], u[:, ::2], y[:, 1::2], v[:, ::2]], axis=-1).tobytes()
    return bytes(y.tobytes() + np.stack([u[::2, ::2], v[::2, ::2]], axis=0 if code == "YU12" else -1).tobytes())
