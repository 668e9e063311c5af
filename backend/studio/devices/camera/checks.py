"""What can be said of a camera from how it is connected, and of the virtual camera."""

from studio.core.finding import Verdict, fail, ok, skipped, warn
from studio.devices.camera.capture import working_formats
from studio.devices.camera.model import Camera, VirtualCamera
from studio.devices.camera.quirks import quirks
from studio.devices.camera.virtual import RELOAD

USB2_MBPS, USB3_MBPS = 480, 5000
BETTER_LINK = "Use a USB 3 cable, in a USB 3 port on the computer itself and not on a hub."


def judge_usb(camera: Camera) -> Verdict:
    speed = camera.usb_speed_mbps
    if speed is None:
        return skipped(f"“{camera.name}” is not on USB.")
    if speed < USB2_MBPS:
        return fail(f"“{camera.name}” is linked at {speed:g} Mb/s, which is too slow for video.", BETTER_LINK)
    if speed < USB3_MBPS and quirks(camera.usb_id).usb3:
        return warn(f"“{camera.name}” is a USB 3 device on a USB 2 link, so it lacks its best modes.", BETTER_LINK)
    return ok(f"“{camera.name}” is linked at {speed:g} Mb/s.")


def judge_formats(camera: Camera, kernel: str | None = None) -> Verdict:
    working = working_formats(camera, kernel)
    sizes = [size for one in working for size in one.sizes]
    if not sizes:
        return fail(f"“{camera.name}” offers no picture size.", "Turn on what feeds it, then plug it in again.")
    if working != camera.formats:
        message = f"On this kernel “{camera.name}” works only in {working[0].code}, so browsers may show black."
        return warn(message, f"Upgrade to Linux 5.14 or newer. Until then use {working[0].code} in OBS.")
    if quirks(camera.usb_id).no_scaler and min(size.height for size in sizes) > 1080:
        message = f"“{camera.name}” cannot scale, and its signal is 4K, which calls may refuse."
        return warn(message, "Set the camera's HDMI output to 1080p, in the camera's own menu.")
    best = max(sizes, key=lambda size: size.width * size.height)
    return ok(f"It offers up to {best.width}×{best.height}, in {', '.join(one.code for one in working[:6])}.")


def judge_virtual(virtual: VirtualCamera) -> Verdict:
    remedy = f"{virtual.remedy} {virtual.command}" if virtual.command else virtual.remedy
    if virtual.status == "missing":
        return skipped(virtual.summary).but(remedy=remedy)
    if virtual.status == "not_loaded":
        return warn(virtual.summary, remedy)
    if not virtual.exclusive_caps:
        message = "v4l2loopback was loaded without exclusive_caps=1, so Chrome may not list the virtual camera."
        return warn(message, f"Stop the virtual camera, then run: {RELOAD}")
    if virtual.version == "0.12.5" and virtual.status == "idle":
        message = "v4l2loopback 0.12.5 lets the virtual camera start only once."
        return warn(message, f"Upgrade it. Until then, before each start, run: {RELOAD}")
    return ok(virtual.summary).but(remedy=remedy)
