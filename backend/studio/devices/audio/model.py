import math

from studio.core.driver import DeviceState
from studio.core.levels import SILENCE_DBFS
from studio.core.model import Model

MIN_GAIN_DB = -60.0
# pulsectl silently caps the volume at +11 dB.
MAX_GAIN_DB = 10.0


class Input(Model):
    id: str
    """The sound server's name for it."""
    label: str
    hardware: str | None
    """USB id and serial, or Bluetooth address. Unlike the name, it survives a change of profile."""
    instance: str
    """Differs after a replug or a restart of the server."""
    muted: bool
    gain_db: float
    bluetooth: bool
    ceiling_dbfs: float = 0
    """Where its loudest sound ends up: below full scale if the gain is turned down in software."""

    @property
    def index(self) -> int:
        return int(self.instance.rpartition("/")[2])


class AudioState(DeviceState):
    server: str | None = None
    inputs: tuple[Input, ...] = ()
    default_input: str | None = None
    mic: Input | None = None
    """The input in use: the chosen one, or a stand-in while that is away."""
    missing_mic: str | None = None
    """The label of the chosen mic, while it is away."""

    @property
    def open_inputs(self) -> list[Input]:
        return [source for source in self.inputs if not source.muted]


class ChosenMic(Model):
    id: str
    label: str
    hardware: str | None = None


class AudioWishes(Model):
    mic: ChosenMic | None = None


class Level(Model):
    peak_dbfs: float
    rms_dbfs: float


def pick_mic(inputs: tuple[Input, ...], default: str | None, chosen: ChosenMic | None) -> tuple[Input | None, bool]:
    """The mic to use, and whether it stands in for a chosen one that is away."""
    if chosen:
        same = [source for source in inputs if source.id == chosen.id]
        same += [source for source in inputs if chosen.hardware and source.hardware == chosen.hardware]
        if same:
            return same[0], False
    return min(inputs, key=lambda source: source.id != default, default=None), chosen is not None


def volume_to_db(volume: float) -> float:
    """Both servers use a cubic scale."""
    return max(SILENCE_DBFS, round(60 * math.log10(volume), 1)) if volume > 0 else SILENCE_DBFS


def db_to_volume(gain_db: float) -> float:
    return math.pow(10, gain_db / 60)
