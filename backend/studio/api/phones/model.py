from studio.core.model import Model


class Phone(Model):
    id: str
    name: str
    paired_at: float
    pictures: bool = False
    """May be sent the camera's picture, which plain HTTP shows to the whole network."""


class SavedPhone(Phone):
    token_sha256: str


class Pairings(Model):
    phones: tuple[SavedPhone, ...] = ()


class LanWishes(Model):
    enabled: bool = False
    address: str | None = None


class ListedPhone(Phone):
    online: bool


class PhonesState(Model):
    phones: tuple[ListedPhone, ...] = ()
    inviting: bool = False


class Address(Model):
    address: str
    interface: str
    reachable: bool
    """False for container bridges and VPNs, which a phone on the Wi-Fi cannot usually reach."""


class LanState(Model):
    enabled: bool = False
    url: str | None = None
    address: str | None = None
    addresses: tuple[Address, ...] = ()
    problem: str | None = None
    remedy: str | None = None
