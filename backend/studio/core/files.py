"""Where studio's files are, and how they are written. Standard library only: quick commands import it."""

import os


def _xdg(variable: str, fallback: str) -> str:
    folder = os.environ.get(variable, "")
    return folder if os.path.isabs(folder) else os.path.expanduser(fallback)


def config_home() -> str:
    return _xdg("XDG_CONFIG_HOME", "~/.config")


def config_path() -> str:
    return os.path.join(config_home(), "studio", "config.toml")


def data_folder() -> str:
    return os.path.join(_xdg("XDG_DATA_HOME", "~/.local/share"), "studio")


def decode_text(content: bytes) -> str:
    """Settings as editors save them: UTF-8, or UTF-16 with its mark, and any line ending."""
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: os.PathLike[str], content: bytes) -> None:
    """After a crash or a full disk the file is the old one or the new one, never a part. Blocks."""
    folder, name = os.path.split(path)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    draft = os.path.join(folder, f".{name}.draft")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
