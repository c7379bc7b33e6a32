"""A screen for the tests that open a real window."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from . import debian


@contextmanager
def virtual_display() -> Iterator[None]:
    """Points DISPLAY at a private Xvfb, and XVFB_SCREEN at the file that holds its pixels, where there is Xvfb."""
    if debian.is_host() and not shutil.which("Xvfb"):
        debian.install_packages("xvfb")
    if not shutil.which("Xvfb"):
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-nocursor",
            "-screen",
            "0",
            "1400x1000x24",
            "-fbdir",
            folder,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", XVFB_SCREEN=f"{folder}/Xvfb_screen0")
                os.environ.pop("WAYLAND_DISPLAY", None)
                yield
            finally:
                server.terminate()
