"""Benchmarks. Each module here with a `run()` yields figures, measured beside their baselines."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    baseline: str
    target: str
    met: bool
