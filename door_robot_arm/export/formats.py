"""Blender's two exporters, set to write a stage just as it stands."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import addon_utils
import bpy

from .stage import Stage


def write_fbx(stage: Stage, path: Path, up: str, unit: float) -> None:
    """`up` and `unit`, in metres, only label the file."""
    stage.scene.unit_settings.system, stage.scene.unit_settings.scale_length = "METRIC", unit
    with _exporting(stage, "io_scene_fbx"):
        bpy.ops.export_scene.fbx(
            filepath=str(path),
            axis_up=up,
            axis_forward="Y" if up == "Z" else "-Z",
            use_space_transform=False,
            apply_scale_options="FBX_SCALE_ALL",
            use_mesh_modifiers=False,
            mesh_smooth_type="FACE",  # Unreal warns of a mesh without smoothing, though it uses the normals
            use_custom_props=True,
            add_leaf_bones=False,
            bake_anim_use_all_actions=False,
            bake_anim_use_nla_strips=True,
            bake_anim_simplify_factor=0,
            path_mode="RELATIVE",
        )


def write_gltf(stage: Stage, path: Path, textures: str) -> None:
    with _window_kept(), _exporting(stage, "io_scene_gltf2"):
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            export_format="GLTF_SEPARATE",
            export_texture_dir=textures,
            use_active_scene=True,
            export_yup=False,
            export_extras=True,
            export_current_frame=True,
            export_rest_position_armature=False,
            export_animation_mode="ACTIONS",
            export_anim_single_armature=False,
            export_reset_pose_bones=False,
            export_force_sampling=False,
        )


@contextmanager
def _exporting(stage: Stage, addon: str) -> Iterator[None]:
    if not addon_utils.check(addon)[1]:
        addon_utils.enable(addon)
    chatter = io.StringIO()
    try:
        with stage.shop.current(active_object=None), redirect_stdout(chatter), redirect_stderr(chatter):
            yield
    except RuntimeError as error:  # an operator's error is only its text
        if found := re.search(r"\[Errno (\d+)\]", str(error)):
            raise OSError(int(found[1]), os.strerror(int(found[1]))) from error
        raise


@contextmanager
def _window_kept() -> Iterator[None]:
    """The glTF exporter shows the scene that it writes in the window, which takes viewports out of their cameras."""
    window = bpy.context.window or bpy.context.window_manager.windows[0]
    scene, layer = window.scene, window.view_layer
    spaces = [space for area in window.screen.areas for space in area.spaces if space.type == "VIEW_3D"]
    views = [(space, space.camera, space.region_3d and space.region_3d.view_perspective) for space in spaces]
    try:
        with bpy.context.temp_override(window=window):
            yield
    finally:
        window.scene = scene
        window.view_layer = layer
        for space, camera, perspective in views:
            space.camera = camera
            if perspective:
                space.region_3d.view_perspective = perspective
