import errno
import shutil
from pathlib import Path

import bpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from door_robot_arm.errors import BadInput
from door_robot_arm.scene import files


def listing(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != files.LEDGER)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def write_out(out, contents, purpose="export"):
    with files.staged_folder(out, purpose) as stage:
        for name, text in contents.items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).write_text(text)


def write_cube(path):
    bpy.ops.mesh.primitive_cube_add()
    if path.suffix == ".blend":
        files.save_blend(path)
    elif path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path))
    else:
        bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLB" if path.suffix == ".glb" else "GLTF_SEPARATE")
    files.new_file()


@pytest.mark.parametrize("kind", files.SCENE_TYPES)
def test_each_type_opens_whole_and_is_refused_when_damaged(tmp_path, kind):
    path = tmp_path / f"my scene - 2{kind}"
    write_cube(path)
    files.open_scene(path)
    assert [obj.name for obj in bpy.context.scene.objects] == ["Cube"]
    whole = path.read_bytes()
    for content, cause in ((b"", "empty"), (whole[: len(whole) // 2], "cut off"), (b"\x89PNG\r\n" * 99, "not a")):
        path.write_bytes(content)
        with pytest.raises(BadInput, match=cause) as refusal:
            files.open_scene(path)
        assert "\n" not in str(refusal.value)


def test_missing_files_folders_and_other_types_are_named(tmp_path):
    (tmp_path / "ship.blend").write_text("x")
    (tmp_path / "ship.obj").write_text("x")
    for name, cause in (("shp.blend", "Did you mean 'ship.blend'"), (".", "is a folder"), ("ship.obj", "not a scene")):
        with pytest.raises(BadInput, match=cause):
            files.open_scene(tmp_path / name)


def test_scripts_in_a_file_stay_off_even_where_the_user_allows_them(tmp_path):
    script = bpy.data.texts.new("on_load.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    files.save_blend(tmp_path / "scripted.blend")
    bpy.context.preferences.filepaths.use_scripts_auto_execute = True
    try:
        files.open_scene(tmp_path / "scripted.blend")
    finally:
        bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def textured(tmp_path):
    """An open file with two images of one name, by relative paths."""
    home = tmp_path / "project"
    for folder in ("wood", "steel"):
        image = bpy.data.images.new(folder, 4, 4)
        image.save(filepath=str(home / folder / "colour.png"))
        image.source, image.filepath, image.use_fake_user = "FILE", f"//{folder}/colour.png", True
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "ship.blend"), relative_remap=False)
    return home


def image_files():
    return {Path(bpy.path.abspath(image.filepath)).resolve(strict=True) for image in bpy.data.images}


def test_a_copy_elsewhere_finds_the_same_images_and_leaves_no_backup(textured, tmp_path):
    before, copy = image_files(), tmp_path / "deep/er/copy.blend"
    files.save_blend(copy)
    files.save_blend(copy)
    assert list(copy.parent.iterdir()) == [copy]
    files.open_scene(copy)
    assert image_files() == before


def test_a_portable_copy_finds_its_images_after_everything_moves(textured, tmp_path):
    files.save_blend(tmp_path / "out/copy.blend", portable=True)
    assert bpy.data.images["wood"].filepath == "//wood/colour.png"
    shutil.rmtree(textured)
    files.open_scene((tmp_path / "out").rename(tmp_path / "moved") / "copy.blend")
    assert len(image_files()) == 2


def test_new_output_replaces_ours_and_spares_the_users(tmp_path):
    write_out(tmp_path, {"a": "1", "old/stale": "1", "edited": "1", "edited and stale": "1"})
    write_out(tmp_path, {"mask": "1"}, "bake")
    for name in ("notes", "edited", "edited and stale"):
        (tmp_path / name).write_text("mine")
    write_out(tmp_path, {"a": "2", "edited": "2"})
    mine = dict.fromkeys(("notes", "edited.bak", "edited and stale"), "mine")
    assert listing(tmp_path) == {"a": "2", "edited": "2", "mask": "1"} | mine
    assert not (tmp_path / "old").exists()


def test_a_file_that_was_never_ours_is_not_replaced(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(BadInput, match=r"README\.md is in the way"):
        write_out(tmp_path, {"A": "1", "README.md": "ours"})
    assert listing(tmp_path) == {"README.md": "mine"}


def test_output_inside_other_output_is_ours_to_both(tmp_path):
    write_out(tmp_path, {"export/a": "1"}, "make")
    write_out(tmp_path / "export", {"a": "2", "b": "2"})
    write_out(tmp_path, {"export/a": "3", "export/b": "3"}, "make")
    assert listing(tmp_path) == {"export/a": "3", "export/b": "3"}


def test_a_failure_leaves_earlier_output_and_no_new_folder(tmp_path):
    write_out(tmp_path / "earlier", {"a": "1"})
    for out in (tmp_path / "earlier", tmp_path / "new/er"):
        with pytest.raises(BadInput, match="No space left"), files.staged_folder(out, "export") as stage:
            (stage / "a").write_text("2")
            raise OSError(errno.ENOSPC, "No space left on device")
    assert listing(tmp_path) == {"earlier/a": "1"}
    assert not (tmp_path / "new").exists()


def test_a_move_that_fails_half_way_is_undone(tmp_path):
    write_out(tmp_path, {"a": "1"})
    (tmp_path / "sub").write_text("a file where a folder is needed")
    before = listing(tmp_path)
    with pytest.raises(BadInput):
        write_out(tmp_path, {"a": "2", "sub/b": "2"})
    assert listing(tmp_path) == before


@given(st.lists(st.text() | st.sampled_from(["NUL", "com1", "Door", "door", "../x", "door_2"]), max_size=6))
def test_safe_names_are_plain_and_never_collide(texts):
    names = []
    for text in texts:
        names.append(files.safe_name(text, names))
    assert len({name.lower() for name in names}) == len(texts)
    assert all(name.isascii() and f"_{name}".isidentifier() and name.lower() not in ("nul", "com1") for name in names)
