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


@pytest.fixture
def command(capsys):
    """Runs a command line in this Blender."""
    from door_robot_arm.cli.main import main
    from tests.product import Result

    def run(*arguments):
        capsys.readouterr()
        return Result(main(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def bay_file(tmp_path_factory, empty_file):
    """A small scene with a door, saved. Tests must not change it."""
    from door_robot_arm import api
    from tests.product import small_bay

    empty_file()
    small_bay()
    api.save(path := tmp_path_factory.mktemp("bay") / "bay.blend")
    return path


@pytest.fixture(scope="session")
def fitted_file(tmp_path_factory, bay_file):
    """The same scene with an arm of low detail. Tests must not change it."""
    from door_robot_arm import api

    api.open_scene(bay_file)
    api.fit(design=api.Design(detail="LOW"))
    api.save(path := tmp_path_factory.mktemp("fitted") / "fitted.blend")
    return path


@pytest.fixture
def buttons():
    """The add-on's operators, enabled for one test."""
    import addon_utils
    import bpy

    addon_utils.enable("door_robot_arm", default_set=True)
    yield bpy.ops.door_robot_arm
    addon_utils.disable("door_robot_arm", default_set=True)
