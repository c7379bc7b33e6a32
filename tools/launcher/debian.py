"""Blender and Godot for Debian and its relatives, whose own packages are too old.

Debian unstable builds both for x86-64 and Arm. Its libraries would break the host, so they go in a small system of
their own in the cache, and each program runs with that system's /usr and /etc mounted over the host's.
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from . import CACHE, say

SYSTEM = CACHE / "debian"
PROGRAMS = ("blender", "godot")
# What the blender package leaves out: NumPy, the two libraries behind extensions, and drawing without a GPU.
EXTRAS = ("python3-numpy", "python3-cattr", "python3-requests")
SOFTWARE_GL = ("libgl1", "libopengl0", "libegl1", "libgl1-mesa-dri", "libglx-mesa0", "libegl-mesa0")


def is_host() -> bool:
    return Path("/etc/debian_version").exists()


def launcher(program: str) -> Path:
    return CACHE / "bin" / program


def _as_root(*command: str) -> None:
    subprocess.run([*(["sudo"] if os.geteuid() else []), *command], check=True)


def install_packages(*packages: str) -> None:
    say(f"Installing {', '.join(packages)} with apt-get.")
    _as_root("apt-get", "-qq", "update")
    _as_root("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "install", *packages)


def install_programs() -> None:
    say(f"Installing Blender and Godot into {CACHE}. This needs root, 1.3 GB and a few minutes, once.")
    if not (shutil.which("mmdebstrap") and shutil.which("bwrap")):
        install_packages("mmdebstrap", "debian-archive-keyring", "bubblewrap")
    launcher("blender").parent.mkdir(parents=True, exist_ok=True)
    if SYSTEM.exists():
        _as_root("rm", "-rf", "--one-file-system", str(SYSTEM))
    host_settings = subprocess.check_output(["apt-config", "dump", "Acquire"], text=True).splitlines()
    network = [line for line in host_settings if line.startswith(("Acquire::http", "Acquire::Check"))]
    _as_root(
        "mmdebstrap",
        "--variant=apt",
        *(f"--aptopt={line}" for line in (*network, 'Acquire::Retries "5";')),
        "--include=" + ",".join(PROGRAMS + EXTRAS + SOFTWARE_GL),
        "unstable",
        str(SYSTEM),
    )
    _as_root("chown", "-R", f"{os.getuid()}:{os.getgid()}", str(SYSTEM))
    # The launchers come last, so that an interrupted install is done again.
    mounts = [word for folder in ("usr", "etc") for word in ("--ro-bind", str(SYSTEM / folder), f"/{folder}")]
    for program in PROGRAMS:
        command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", *mounts]
        command += ["/usr/bin/env", "PATH=/usr/bin", program]
        launcher(program).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        launcher(program).chmod(0o755)
