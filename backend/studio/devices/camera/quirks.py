"""What is known of particular models, from public descriptor dumps and bug reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quirks:
    name: str | None = None
    hdmi: bool = False
    """It passes on another camera's picture, and cannot move that camera's lens."""
    usb3: bool = False
    """On a slower link it loses its best modes."""
    freezes: bool = False
    """Known to hang until its stream is restarted."""
    no_scaler: bool = False
    """It offers only the size of the signal."""
    first_format_only_before: tuple[int, int] | None = None
    """On older kernels, every format that it lists but the first gives black or wrong colours."""


def _magewell(model: str) -> Quirks:
    return Quirks(f"Magewell {model}", hdmi=True, usb3=True, freezes=True)


def _cam_link(model: str, *, first: bool = False) -> Quirks:
    fixed_in = (5, 14) if first else None
    return Quirks(
        f"Elgato {model}", hdmi=True, usb3=True, freezes=True, no_scaler=first, first_format_only_before=fixed_in
    )


_MODELS = {
    "2935:0001": _magewell("XI100DUSB-HDMI"),
    "2935:0004": _magewell("USB Capture HDMI Plus"),
    "2935:0006": _magewell("USB Capture HDMI"),
    "2935:0008": _magewell("USB Capture DVI Plus"),
    "2935:0009": _magewell("USB Capture HDMI 4K Plus"),
    # A Cam Link has one id on USB 3 and another on USB 2.
    "0fd9:0061 0fd9:0062": _cam_link("Cam Link"),
    "0fd9:0066 0fd9:0067": _cam_link("Cam Link 4K", first=True),
    "0fd9:007b 0fd9:0085 0fd9:00a1 0fd9:00a2 0fd9:00f4 0fd9:00f5": _cam_link("Cam Link 4K"),
    # USB 2 even where it is sold as USB 3.
    "534d:2109": Quirks("MS2109 HDMI dongle", hdmi=True),
    "046d:085e 046d:086b": Quirks("Logitech Brio", usb3=True),
}
_BY_ID = {usb_id: found for ids, found in _MODELS.items() for usb_id in ids.split()}


def quirks(usb_id: str | None) -> Quirks:
    return _BY_ID.get(usb_id or "", Quirks())
