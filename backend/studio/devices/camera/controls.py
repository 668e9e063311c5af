"""Reading and writing a camera's controls, in spite of what cameras get wrong. Everything here blocks."""

import contextlib
import errno
import re
import time
from collections.abc import Iterator, Mapping
from typing import Any

import v4l2

from studio.devices.camera.model import PAN, TILT, ZOOM, CameraControl, CameraOption
from studio.devices.camera.node import LONGEST_LIST, ask, text

EXPOSURE_MODE, APERTURE_PRIORITY = 0x009A0901, 3
MANUAL_WHEN = {
    # manual control: its automatic switch, and the values of that switch which leave it to the user
    0x009A0902: (EXPOSURE_MODE, (1, 2)),
    0x009A0911: (EXPOSURE_MODE, (1, APERTURE_PRIORITY)),
    0x009A090A: (0x009A090C, (0,)),  # focus
    0x0098091A: (0x0098090C, (0,)),  # white balance, and its red and blue
    0x0098090E: (0x0098090C, (0,)),
    0x0098090F: (0x0098090C, (0,)),
    0x00980903: (0x00980919, (0,)),  # hue
    0x00980913: (0x00980912, (0,)),  # gain
    0x00980900: (0x00980920, (0,)),  # brightness
}
SWITCHES = {switch for switch, _ in MANUAL_WHEN.values()}
# Relative pan, tilt, focus, zoom and iris; pan and tilt reset; zoom, pan and tilt speed.
MOMENTARY = {0x009A0900 + low for low in (0x04, 0x05, 0x0B, 0x0E, 0x12, 0x06, 0x07, 0x0F, 0x20, 0x21)}
KINDS = {
    v4l2.V4L2_CTRL_TYPE_INTEGER: "integer",
    v4l2.V4L2_CTRL_TYPE_BITMASK: "integer",
    v4l2.V4L2_CTRL_TYPE_BOOLEAN: "boolean",
    v4l2.V4L2_CTRL_TYPE_MENU: "menu",
    v4l2.V4L2_CTRL_TYPE_INTEGER_MENU: "menu",
    v4l2.V4L2_CTRL_TYPE_BUTTON: "button",
}
# A motor needs a moment to arrive, and some cameras ignore the first write.
PAUSES_S = (0.05, 0.15, 0.3, 0.5, 0)


def read(descriptor: int) -> tuple[CameraControl, ...]:
    controls = {}
    for found in _listed(descriptor):
        if found.type != v4l2.V4L2_CTRL_TYPE_CTRL_CLASS and not found.flags & v4l2.V4L2_CTRL_FLAG_DISABLED:
            controls[found.id] = _describe(descriptor, found)
    # Older kernels do not flag the controls that an automatic mode has taken over.
    for manual, (switch, leaves_alone) in MANUAL_WHEN.items():
        if manual in controls and switch in controls and controls[switch].value not in (*leaves_alone, None):
            controls[manual] = controls[manual].but(inactive=True)
    return tuple(controls.values())


def _listed(descriptor: int) -> Iterator[Any]:
    last = 0
    for _ in range(4 * LONGEST_LIST):
        try:
            found = ask(descriptor, v4l2.VIDIOC_QUERYCTRL, v4l2.v4l2_queryctrl(id=last | v4l2.V4L2_CTRL_FLAG_NEXT_CTRL))
        except OSError as error:
            if error.errno == errno.ENODEV:
                raise
            if error.errno in (errno.EINVAL, errno.ENOTTY):
                return
            # One control that the camera will not describe must not hide those after it.
            last = max(last + 1, v4l2.V4L2_CID_BASE)
            if last & 0xFF > 0x40 and last < v4l2.V4L2_CID_CAMERA_CLASS_BASE:
                last = v4l2.V4L2_CID_CAMERA_CLASS_BASE
            continue
        last = found.id
        yield found


def _describe(descriptor: int, found: Any) -> CameraControl:
    label, kind = text(found.name), KINDS.get(found.type, "other")
    options = _options(descriptor, found) if kind == "menu" else ()
    if (kind == "menu" and not options) or found.maximum < found.minimum:
        kind = "other"
    control = CameraControl.model_validate(
        {
            "id": found.id,
            "key": re.sub(r"[^a-z0-9]+", "_", label.lower()).strip("_") or f"{found.id:#010x}",
            "label": label,
            "kind": kind,
            "minimum": found.minimum,
            "maximum": found.maximum,
            "step": max(found.step, 1),
            "options": options,
            "inactive": bool(found.flags & v4l2.V4L2_CTRL_FLAG_INACTIVE),
            "read_only": kind == "other" or bool(found.flags & v4l2.V4L2_CTRL_FLAG_READ_ONLY),
            "momentary": kind == "button"
            or found.id in MOMENTARY
            or bool(found.flags & v4l2.V4L2_CTRL_FLAG_WRITE_ONLY),
        }
    )
    if kind == "other" or control.momentary:
        return control
    return control.but(default=_believed(control, found.default_value), value=_value(descriptor, control))


def _options(descriptor: int, found: Any) -> tuple[CameraOption, ...]:
    options = []
    for index in range(max(found.minimum, 0), min(found.maximum, LONGEST_LIST) + 1):
        with contextlib.suppress(OSError):  # Menus have gaps.
            item = ask(descriptor, v4l2.VIDIOC_QUERYMENU, v4l2.v4l2_querymenu(id=found.id, index=index))
            number = int.from_bytes(bytes(item)[8:16], "little", signed=True)
            label = text(item.name) if found.type == v4l2.V4L2_CTRL_TYPE_MENU else str(number)
            options.append(CameraOption(value=index, label=label))
    return tuple(options)


def _believed(control: CameraControl, value: int) -> int | None:
    possible = control.nearest(value) == value if control.options else control.minimum <= value <= control.maximum
    return value if possible else None


def _value(descriptor: int, control: CameraControl) -> int | None:
    try:
        return _believed(control, ask(descriptor, v4l2.VIDIOC_G_CTRL, v4l2.v4l2_control(id=control.id)).value)
    except OSError as error:
        if error.errno == errno.ENODEV:
            raise
        return None


def manual_switch(controls: Mapping[int, CameraControl], control_id: int) -> dict[int, int]:
    """The write that takes a control away from its automatic mode, if it needs one."""
    switch, leaves_alone = MANUAL_WHEN.get(control_id, (0, ()))
    if switch not in controls or controls[switch].value in leaves_alone:
        return {}
    return next(({switch: value} for value in leaves_alone if controls[switch].nearest(value) == value), {})


def write(descriptor: int, wanted: Mapping[int, int]) -> tuple[tuple[CameraControl, ...], list[str]]:
    """The controls afterwards, and a phrase for each that did not take its value. Inactive ones are left out.

    It never compares first: the driver answers reads from a cache, which outlives the camera's own reset.
    """
    refused: list[str] = []
    controls = read(descriptor)
    switches = {key: value for key, value in wanted.items() if key in SWITCHES}
    for values in (switches, {key: value for key, value in wanted.items() if key not in switches}):
        if values:
            for group in _groups({control.id: control for control in controls}, values):
                refused += _insist(descriptor, group)
            controls = read(descriptor)
    return controls, refused


Group = list[tuple[CameraControl, int]]


def _groups(controls: Mapping[int, CameraControl], values: Mapping[int, int]) -> list[Group]:
    """What to write, in order. Each group is one request to the camera."""
    usable = {key: control for key, control in controls.items() if not (control.inactive or control.read_only)}
    writes = {key: (usable[key], usable[key].nearest(value)) for key, value in values.items() if key in usable}
    # Pan and tilt are one register. Written apart, the driver fills in the other from a read that may be nonsense.
    aim: Group = []
    if writes.keys() & {PAN, TILT}:
        aim = [
            writes.pop(key, (usable[key], usable[key].nearest(usable[key].value or 0)))
            for key in (PAN, TILT)
            if key in usable
        ]
    # Some cameras pan only once they are zoomed in.
    singles = [[writes[key]] for key in sorted(writes, key=lambda key: key == ZOOM)]
    return [*singles, aim] if aim else singles


def _insist(descriptor: int, group: Group) -> list[str]:
    entries = (v4l2.v4l2_ext_control * len(group))()
    refused: list[str] = []
    for pause_s in PAUSES_S:
        for entry, (control, value) in zip(entries, group, strict=True):
            entry.id, entry.value = control.id, value
        try:
            ask(descriptor, v4l2.VIDIOC_S_EXT_CTRLS, v4l2.v4l2_ext_controls(count=len(group), controls=entries))
        except OSError as error:
            if error.errno == errno.ENODEV:
                raise
            # From a control, EACCES is the camera's own refusal and has nothing to do with file permissions.
            refused = [f"refused {control.label}" for control, _ in group]
        else:
            found = [(control, value, _value(descriptor, control)) for control, value in group if not control.momentary]
            refused = [
                f"kept {control.label} at {now} instead of {value}"
                for control, value, now in found
                if now is not None and abs(now - value) >= control.step
            ]
        if not refused or group[0][0].momentary:
            break
        time.sleep(pause_s)
    return refused
