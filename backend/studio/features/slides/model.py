from pydantic import Field

from studio.core.model import Model


class SlideFile(Model):
    name: str
    revision: str = Field(pattern="^[0-9a-f]{16}$")
    """Names studio's copy, and so changes with the content."""
    pages: int = Field(ge=1)
    file: str | None = None
    """The original, which is read again whenever it is saved. None for one that was uploaded."""
    stamp: str = ""
    """Of the original as it was last read."""


class SavedSlides(Model):
    scripts: dict[str, SlideFile] = Field(default={})
    """By the script's id, or by its id among the deleted ones."""


class Turn(Model):
    """A slide that was turned to by hand."""

    word: float
    cues: int
    """How many slide cues had been passed. The next one ends it."""
    page: int


class SlideMemory(Model):
    script: str | None = None
    turns: tuple[Turn, ...] = ()
    collections: tuple[str, ...] = ()
    """OBS's scene collections that have been given the scenes. Once deleted, those do not come back by themselves."""


class Trouble(Model):
    message: str
    remedy: str | None = None


class SlidesState(Model):
    """Of the script that is on the prompter. Without slides, it has no pages."""

    scripts: dict[str, SlideFile] = Field(default={})
    revision: str | None = None
    pages: int = 0
    page: int = 0
    next_page: int | None = None
    """That of the next cue, or else the one after this."""
    by_hand: bool = False
    source: str | None = None
    """The one in OBS that shows them."""
    picture: str | None = None
    """Names the one that OBS was last given."""
    obs_trouble: Trouble | None = None
    file_trouble: Trouble | None = None
    """Why the original could not be read again. The last good copy is in use."""
