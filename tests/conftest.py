import os
import shutil

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "keep_scene: don't empty the file first; for tests that share a built scene")


@pytest.fixture(scope="session")
def empty_file():
    """A function that empties the open file. Fixtures wider than a test call it before they build."""
    from door_robot_arm.scene.files import new_file  # the pytest that starts Blender reads this file, and has no bpy

    return new_file


@pytest.fixture(autouse=True)
def _start_empty(request, empty_file):
    if not request.node.get_closest_marker("keep_scene"):
        empty_file()


@pytest.fixture(scope="session")
def godot():
    """The path of Godot."""
    # A Blender that runs with a /usr of its own finds that system's Godot instead of the host's.
    program = shutil.which(os.environ.get("GODOT", "godot")) or shutil.which("godot")
    return program or pytest.skip("Godot is not installed")
