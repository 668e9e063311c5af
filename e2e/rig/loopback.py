"""Debian's v4l2loopback, built for the VM's kernel. Nothing is installed on this machine."""

from pathlib import Path

from rig import kernel


def module() -> Path:
    linux = kernel.fetch()
    built = kernel.CACHE / f"v4l2loopback-{linux.version}.ko"
    with kernel.building() as scratch:
        if not built.exists():
            apt, root, headers = kernel.Apt(scratch), scratch / "root", f"linux-headers-{linux.version}"
            parts = [name for name in apt.depends(headers) if name.startswith(("linux-headers", "linux-kbuild"))]
            for package in (headers, *parts, "v4l2loopback-dkms"):
                apt.unpack(package, root)
            makefile = root / "usr/src" / headers / "Makefile"
            makefile.write_text(makefile.read_text().replace("/usr/src/", f"{root}/usr/src/"))
            source = next(root.glob("usr/src/v4l2loopback-*"))
            kernel.tool("make", "-C", makefile.parent, f"M={source}", "CONFIG_DEBUG_INFO_BTF_MODULES=", "modules")
            (source / "v4l2loopback.ko").replace(built)
    return built
