"""Letting phones in, and putting them out. All of it is for the desk alone."""

from typing import Annotated, Literal

from studio.api.phones.pairing import Pairing
from studio.core.action import ActionSet, Params, choices
from studio.core.key import Look
from studio.core.model import Model

actions = ActionSet[Pairing](queue="phones")
AddressName = Annotated[str, choices("lan.addresses")]


class LanParams(Params):
    enabled: bool = True
    address: AddressName | None = None


class InviteParams(Params):
    address: AddressName | None = None
    page: Literal["deck", "prompter", "sync"] = "deck"


class PhoneParams(Params):
    phone: Annotated[str, choices("phones")]


class PicturesParams(PhoneParams):
    allowed: bool = True


class Invited(Model):
    url: str
    """For the QR code. It works once."""
    qr: str
    """That URL as an SVG, in a data URI."""
    typed_url: str
    code: str
    expires_at: float


@actions.define(
    "phone.set_access",
    "Phone access",
    icon="wifi",
    look=lambda pairing, params: Look(active=pairing.lan.state.value.enabled == params.enabled),
)
async def set_access(pairing: Pairing, params: LanParams) -> None:
    """Starts or stops listening on the local network. Pairings are kept either way."""
    if params.enabled:
        await pairing.lan.enable(params.address)
    else:
        await pairing.lan.disable()


@actions.define("phone.invite", "Invite a phone", icon="qr-code")
async def invite(pairing: Pairing, params: InviteParams) -> Invited:
    """Turns phone access on, and makes a code that pairs one phone within five minutes."""
    import segno

    page = await pairing.lan.enable(params.address) + ("/prompter" if params.page == "prompter" else "/")
    invitation = pairing.invite()
    # In the fragment, which is neither sent nor logged, so a link preview cannot use it up.
    url = f"{page}#pair={invitation.token}" + ("/sync" if params.page == "sync" else "")
    qr = segno.make(url, error="m", micro=False).svg_data_uri(light="#fff", scale=8)
    return Invited(url=url, qr=qr, typed_url=page.rstrip("/"), code=invitation.code, expires_at=invitation.expires_at)


@actions.define("phone.revoke", "Revoke a phone", icon="smartphone")
async def revoke(pairing: Pairing, params: PhoneParams) -> None:
    """Disconnects it at once, and for good."""
    await pairing.revoke(params.phone)


@actions.define("phone.allow_pictures", "Let a phone see pictures", icon="eye")
async def allow_pictures(pairing: Pairing, params: PicturesParams) -> None:
    """Without HTTPS, others on the network could see them too."""
    await pairing.allow_pictures(params.phone, params.allowed)
