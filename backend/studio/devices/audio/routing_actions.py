"""Which devices are used, and by which programs."""

from typing import Annotated

from pydantic import Field

from studio.core.action import ActionSet, Params, choices
from studio.core.errors import BadInput, Conflict, NotFound
from studio.core.key import Look
from studio.devices.audio.actions import InputName
from studio.devices.audio.model import MAX_PREFERENCES, Known, Side, SoundDevice, SoundStream
from studio.devices.audio.routing import Routing

OutputName = Annotated[str, choices("audio.outputs")]
Names = tuple[Annotated[str, Field(min_length=1, max_length=500)], ...]
TIMEOUT_S = 15
actions = ActionSet[Routing](queue="audio", ready=lambda routing: routing.audio.ready())


class MicParams(Params):
    mic: InputName


class OutputChoiceParams(Params):
    output: OutputName


class DeviceOrderParams(Params):
    order: Names = Field(max_length=MAX_PREFERENCES, description="Best first. Empty leaves it to the system.")


class MoveCallsParams(Params):
    program: Annotated[str, choices("audio.recorders")] | None = Field(default=None, description="Left out, all calls.")


def _plugged(device: SoundDevice) -> SoundDevice:
    if not device.plugged:
        raise Conflict(f"Nothing is plugged into “{device.label}”.")
    return device


def _choose_there(mic: SoundDevice) -> str:
    return f"Choose “{mic.label}” in the call's own settings."


def mic_look(routing: Routing, params: MicParams) -> Look:
    source = routing.audio.input(params.mic)
    return Look(active=source == routing.audio.ready().mic, label=source.label)


@actions.define("mic.choose", "Choose the mic", icon="mic", look=mic_look, phone=True, timeout_s=TIMEOUT_S)
async def choose_mic(routing: Routing, params: MicParams) -> None:
    """Puts it first among the preferred mics, makes it the default input, and takes running calls along."""
    mic = routing.audio.input(params.mic)
    if mic.loops_back:
        raise Conflict(f"“{mic.label}” takes its sound from Studio Mic, and would feed back.", "Choose a real mic.")
    await routing.choose("input", _plugged(mic))
    await routing.audio.confirm(
        lambda state: not state.call_mic or state.call_mic.mic == mic.id, "Studio Mic did not follow."
    )
    for call in routing.left_behind():
        message = f"“{mic.label}” is the mic now, but {call.program} does not let itself be moved."
        raise Conflict(message, _choose_there(routing.audio.ready().for_calls or mic))


def output_look(routing: Routing, params: OutputChoiceParams) -> Look:
    output = routing.audio.output(params.output)
    icon = "headphones" if output.kind == "headset" else None
    return Look(active=output == routing.audio.ready().output, label=output.label, icon=icon)


@actions.define("output.choose", "Choose the output", icon="speaker", look=output_look, phone=True, timeout_s=TIMEOUT_S)
async def choose_output(routing: Routing, params: OutputChoiceParams) -> None:
    """Puts it first among the preferred outputs, and moves the sound there."""
    await routing.choose("output", _plugged(routing.audio.output(params.output)))


async def _prefer(routing: Routing, side: Side, names: Names) -> None:
    audio = routing.audio
    devices = audio.ready().devices(side)
    away = [known for known in audio.wishes.value.order(side) if not known.among(devices)]

    def known(name: str) -> Known:
        if found := next((one for one in away if name in (one.id, one.label)), None):
            return found
        return Known.of(audio.input(name) if side == "input" else audio.output(name))

    order = [known(name) for name in names]
    if twice := next((one for one in order if order.count(one) > 1), None):
        raise BadInput(f"“{twice.label}” is in the order twice.")
    await routing.prefer(side, order)


@actions.define("mic.set_order", "Order the preferred mics", icon="list-checks", timeout_s=TIMEOUT_S)
async def order_mics(routing: Routing, params: DeviceOrderParams) -> None:
    """The first of them that is connected is the mic."""
    await _prefer(routing, "input", params.order)


@actions.define("output.set_order", "Order the preferred outputs", icon="list-checks", timeout_s=TIMEOUT_S)
async def order_outputs(routing: Routing, params: DeviceOrderParams) -> None:
    """The first of them that is connected gets the sound."""
    await _prefer(routing, "output", params.order)


def _to_move(routing: Routing, params: MoveCallsParams) -> list[SoundStream]:
    state = routing.audio.ready()
    if params.program is None:
        return state.misplaced_calls
    return [one for one in state.recorders if one.program == params.program and not (one.monitor and one.role == "obs")]


def move_look(routing: Routing, params: MoveCallsParams) -> Look:
    right = routing.audio.ready().for_calls or routing.audio.input()
    wrong = [stream for stream in _to_move(routing, params) if stream.device != right.id and stream.role != "obs"]
    return Look(active=True, tone="attention", label="Wrong mic", value=wrong[0].program) if wrong else Look()


@actions.define(
    "mic.move_calls",
    "Move calls to the right mic",
    label="Call on my mic",
    icon="phone",
    look=move_look,
    phone=True,
    timeout_s=TIMEOUT_S,
)
async def move_calls(routing: Routing, params: MoveCallsParams) -> None:
    """Moves running calls to Studio Mic if that is on, and otherwise to the chosen mic."""
    mic, streams = routing.audio.input(), _to_move(routing, params)
    if params.program and not streams:
        raise NotFound(f"“{params.program}” is not recording.")
    refused = []
    for stream in streams:
        right = mic if stream.role == "obs" else routing.audio.ready().for_calls or mic
        try:
            await routing.move("input", stream, right.id)
        except Conflict as error:
            refused.append(Conflict(error.message, _choose_there(right)))
    if refused:
        raise refused[0]
