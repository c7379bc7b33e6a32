import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tools import launcher
from tools.launcher import SetupError, debian, programs


def fake_program(path, answer):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho '{answer}'\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    if not Path("/bin/sh").exists():
        pytest.skip("the stand-in programs are shell scripts")
    monkeypatch.delenv("BLENDER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(debian, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(debian, "is_host", lambda: False)
    found = programs.usual_places
    monkeypatch.setattr(programs, "usual_places", lambda name: (p for p in found(name) if tmp_path in p.parents))
    return tmp_path


def test_an_old_blender_on_the_path_gives_way_to_a_steam_library_on_another_drive(bare_machine):
    fake_program(bare_machine / "bin/blender", "Blender 4.5.3 LTS")
    wanted = fake_program(bare_machine / "big drive/steamapps/common/Blender/blender", "Blender 5.10.0")
    listing = bare_machine / ".steam/steam/steamapps/libraryfolders.vdf"
    listing.parent.mkdir(parents=True)
    listing.write_text(f'"libraryfolders"\n{{\n"1"\n{{\n\t"path"\t\t"{bare_machine / "big drive"}"\n}}\n}}')
    assert programs.blender() == str(wanted)


def test_a_chosen_blender_that_is_too_old_is_not_swapped_for_another(bare_machine, monkeypatch):
    fake_program(bare_machine / "bin/blender", "Blender 5.2.2 LTS")
    monkeypatch.setenv("BLENDER", str(fake_program(bare_machine / "old/blender", "Blender 5.1.0")))
    with pytest.raises(SetupError, match=r"not Blender 5\.2 or later"):
        programs.blender()


def test_without_blender_the_message_has_the_line_that_installs_it(bare_machine):
    with pytest.raises(SetupError, match=r"install .*blender"):
        programs.blender()


def test_commands_that_start_together_install_once_and_all_wait_for_it(monkeypatch, tmp_path):
    monkeypatch.setattr(launcher, "CACHE", tmp_path)
    installs = []

    def install():
        time.sleep(0.2)
        installs.append("done")

    def command(_):
        launcher.once(tmp_path / "ready", install)
        return len(installs)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(command, range(3))) == [1, 1, 1]
