"""studio's four filters on a mic, to and from OBS's settings for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from studio.core.model import Model

GATE_HYSTERESIS_DB = 6


class Tuning(Model):
    """As OBS has it. OBS stores any number, so there are no bounds here."""

    suppress: bool = False
    method: Literal["speex", "rnnoise"] = "speex"
    suppress_db: float = -30
    gate: bool = False
    gate_db: float = -55
    compress: bool = False
    threshold_db: float = -12
    ratio: float = 2
    makeup_db: float = 0
    limit: bool = False
    limit_db: float = -1

    def switched(self, on: bool) -> "Tuning":
        return self.but(**{stage.switch: on for stage in STAGES})

    def switched_like(self, other: "Tuning") -> "Tuning":
        return self.but(**{stage.switch: getattr(other, stage.switch) for stage in STAGES})


class Noise(Model):
    preset: Literal["off", "light", "strong", "custom"]
    tuning: Tuning


@dataclass(frozen=True)
class Stage:
    name: str
    kind: str
    switch: str
    settings: Mapping[str, tuple[str, Any]]
    """For each field of Tuning: OBS's key, and OBS's default, which its replies leave out."""

    def settings_for(self, tuning: Tuning) -> dict[str, Any]:
        settings = {key: getattr(tuning, field) for field, (key, _) in self.settings.items()}
        if self.switch == "gate":
            settings["close_threshold"] = tuning.gate_db - GATE_HYSTERESIS_DB
        return settings


STAGES = (
    Stage(
        "studio: noise suppression",
        "noise_suppress_filter_v2",
        "suppress",
        {"method": ("method", "rnnoise"), "suppress_db": ("suppress_level", -30)},
    ),
    Stage("studio: gate", "noise_gate_filter", "gate", {"gate_db": ("open_threshold", -26)}),
    Stage(
        "studio: compressor",
        "compressor_filter",
        "compress",
        {"threshold_db": ("threshold", -18), "ratio": ("ratio", 10), "makeup_db": ("output_gain", 0)},
    ),
    Stage("studio: limiter", "limiter_filter", "limit", {"limit_db": ("threshold", -6)}),
)
LIGHT = Tuning().switched(True)
STRONG = LIGHT.but(method="rnnoise", gate_db=-42.0, threshold_db=-16.0, ratio=3.0, makeup_db=2.0)


def read_noise(filters: Sequence[Mapping[str, Any]]) -> Noise:
    """From a GetSourceFilterList reply."""
    by_name = {found["filterName"]: found for found in filters}
    values: dict[str, Any] = {}
    for stage in STAGES:
        if found := by_name.get(stage.name):
            values[stage.switch] = found["filterEnabled"]
            for field, (key, default) in stage.settings.items():
                value = found["filterSettings"].get(key, default)
                if field == "method":
                    values[field] = "rnnoise" if value == "rnnoise" else "speex"
                else:
                    values[field] = value if isinstance(value, int | float) else default
    tuning = Tuning(**values)
    if tuning == tuning.switched(False):
        return Noise(preset="off", tuning=tuning)
    return Noise(preset="light" if tuning == LIGHT else "strong" if tuning == STRONG else "custom", tuning=tuning)


def chain_order(present: Sequence[str]) -> list[str]:
    """Clean up first and level last. The user's own filters, such as gain and EQ, keep their order between."""
    ours = [stage.name for stage in STAGES]
    return [*ours[:2], *(name for name in present if name not in ours), *ours[2:]]
