import asyncio
from collections.abc import Iterable

from studio.core.finding import Fix, Probe, Verdict, ok, skipped, warn
from studio.core.grounds import nothing
from studio.core.uninterrupted import uninterrupted
from studio.devices.host.power import Power
from studio.devices.host.readings import BROWSERS, STUDIO, Battery, Load, Program, read_battery, read_load

BUSY = 0.85
CPU_STALLED = 0.5
MEMORY_STALLED = 0.05
IO_STALLED = 0.2
LEAST_FREE_MB = 400
SWAPPING_MB_PER_S = 2
LOW_BATTERY_PERCENT = 30
NOTICEABLE_CORES = 0.2
DESKTOP = ("gnome-shell", "kwin", "plasmashell", "xorg", "xwayland", "pipewire", "wireplumber", "pulseaudio")
LIGHTEN = {
    "OBS": "In OBS, turn off the preview, lower the size or frame rate, or choose a hardware encoder.",
    "Zoom": "In Zoom, turn off HD and background effects.",
    STUDIO: "In studio, cancel any finishing or transcribing, and turn off what you do not need.",
    **{name: f"In {name}, close other tabs, and turn off the call's background effects." for name in BROWSERS.values()},
}


def judge_cpu(load: Load) -> Verdict:
    if load.cpu_busy < BUSY and (load.cpu_stalled or 0) < CPU_STALLED:
        return ok(f"The processor is {load.cpu_busy:.0%} busy.")
    by_cores = sorted(load.programs, key=lambda program: program.cores, reverse=True)
    if (top := next(iter(by_cores), None)) is None or top.cores < NOTICEABLE_CORES:
        return warn("The processor is overloaded, so the call may stutter.", "Close what you do not need.")
    together = f" in {top.processes} processes" if top.processes > 1 else ""
    message = f"The processor is overloaded. {top.name} uses most: {top.cores:.1f} cores{together}."
    return warn(message, _relieve(one for one in by_cores if one.cores >= NOTICEABLE_CORES))


def _relieve(heaviest_first: Iterable[Program]) -> str:
    """Never the closing of what the call, the recording or the desktop runs in."""
    names = [program.name for program in heaviest_first if not program.name.lower().startswith(DESKTOP)]
    remedies = [LIGHTEN.get(name, f"Close {name}, or what it is busy with.") for name in names[:2]]
    return " ".join(remedies) or "Close what you do not need."


def judge_memory(load: Load) -> Verdict:
    if load.swapped_mb_per_s >= SWAPPING_MB_PER_S:
        trouble = f"The computer is swapping, at {load.swapped_mb_per_s:.0f} MB a second."
    elif load.memory_free_mb < LEAST_FREE_MB or (load.memory_stalled or 0) >= MEMORY_STALLED:
        trouble = f"Memory is short: {load.memory_free_mb:.0f} MB is free."
    else:
        return ok(f"{load.memory_free_mb / 1024:.1f} GB of memory is free.")
    return warn(trouble, _relieve(sorted(load.programs, key=lambda program: program.memory_mb, reverse=True)))


def judge_io(load: Load) -> Verdict:
    if load.io_stalled is None:
        return skipped("This kernel does not say how long it waits for the disk.")
    if load.io_stalled < IO_STALLED:
        return ok("The disk keeps up.")
    if judge_memory(load).status != "ok":
        return skipped("Depends on machine.memory.")
    return warn(f"Programs wait for the disk {load.io_stalled:.0%} of the time.", "Pause any backup, update or copy.")


def judge_power(profile: str | None, battery: Battery | None) -> Verdict:
    if battery and battery.discharging and battery.percent < LOW_BATTERY_PERCENT:
        return warn(f"The battery is at {battery.percent}%.", "Plug the computer in.")
    if profile == "power-saver":
        fix = Fix(label="Switch to balanced", action="machine.set_power_profile", params={"profile": "balanced"})
        return warn("Power saver is on, which slows video down.", "Choose the balanced power mode.", fix)
    if battery and battery.discharging:
        return ok(f"On battery, at {battery.percent}%.")
    return ok("On mains power.") if battery or profile else skipped("There is no battery or power mode.")


def checks(power: Power) -> list[Probe]:
    reading: asyncio.Future[Load] | None = None

    async def load() -> Load:
        """One reading serves the probes that ask at the same time."""
        nonlocal reading
        if reading is None or reading.done():
            reading = asyncio.ensure_future(asyncio.to_thread(read_load))
        return await uninterrupted(reading)

    async def cpu() -> Verdict:
        return judge_cpu(await load())

    async def memory() -> Verdict:
        return judge_memory(await load())

    async def io() -> Verdict:
        return judge_io(await load())

    async def energy() -> Verdict:
        return judge_power(await power.read(), await asyncio.to_thread(read_battery))

    return [
        Probe("machine.cpu", cpu, nothing),
        Probe("machine.memory", memory, nothing),
        Probe("machine.io", io, nothing),
        Probe("machine.power", energy, lambda: power.profile, passive=True),
    ]
