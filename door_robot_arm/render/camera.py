"""Framing a subject, and taking its picture."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..kinematics.frames import Array
from ..surfaces import pixels
from ..surfaces.workshop import Workshop
from .smoothing import remove_noise

SENSOR = 36.0


def direction(azimuth: float, elevation: float) -> Array:
    """In degrees: from +X toward +Y, and up."""
    round_, up = np.radians([azimuth, elevation])
    return np.array([np.cos(round_) * np.cos(up), np.sin(round_) * np.cos(up), np.sin(up)])


def facing(place: Array, back: Array) -> Matrix:
    """An upright camera or lamp at `place` that looks against `back`."""
    return Matrix.LocRotScale(Vector(place), Vector(back).to_track_quat("Z", "Y"), None)


@dataclass(frozen=True, eq=False)
class Shot:
    place: Array
    back: Array  # from the subject toward the camera
    lens: float  # millimetres
    aspect: float
    near: float  # nothing nearer is seen

    @property
    def axes(self) -> Array:
        """Right, up and back, as columns."""
        return np.array(facing(self.place, self.back).to_3x3())

    def depths(self, points: Array) -> Array:
        return (self.place - points) @ self.back

    @staticmethod
    def framing(points: Array, back: Array, lens: float, aspect: float, fill: float = 0.9) -> "Shot":
        """The nearest camera that has every point within `fill` of its picture, with the subject centred."""
        axes = np.array(facing(np.zeros(3), back).to_3x3())
        local = points @ axes
        slopes = fill * SENSOR / 2 / lens * np.array([1, 1 / aspect])
        high, low = ((side * local[:, :2] + slopes * local[:, 2:]).max(0) for side in (1, -1))
        depth = ((high + low) / 2 / slopes).max()
        return Shot(axes @ [*(high - low) / 2, depth], back, lens, aspect, float(depth - local[:, 2].max()) / 100)


def prepare(shop: Workshop) -> None:
    """Gives a workshop a camera, and settings that give the least noise for the time."""
    scene, cycles = shop.scene, shop.scene.cycles
    scene.camera = shop.add(shop.own(bpy.data.cameras.new("DRA Workshop")))
    scene.camera.data.sensor_fit, scene.camera.data.sensor_width = "HORIZONTAL", SENSOR
    scene.render.use_persistent_data, scene.render.dither_intensity = True, 0.0
    scene.view_settings.view_transform = "Khronos PBR Neutral"  # AgX turns white paint grey and orange pale
    scene.view_settings.gamma = 1.14  # but this one alone would sink black parts into each other
    cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = 4, 2, 3
    cycles.caustics_reflective = cycles.caustics_refractive = cycles.use_light_tree = False
    cycles.sample_clamp_direct, cycles.sample_clamp_indirect, cycles.filter_width = 16.0, 3.0, 1.4
    cycles.use_adaptive_sampling, cycles.adaptive_threshold, cycles.adaptive_min_samples = True, 0.012, 8
    remove_noise(shop)


def take(shop: Workshop, shot: Shot, width: int) -> Array:
    """The picture as it is shown."""
    scene = shop.scene
    scene.camera.matrix_world, scene.camera.data.lens = facing(shot.place, shot.back), shot.lens
    scene.render.resolution_x, scene.render.resolution_y = width, round(width / shot.aspect)
    scene.camera.data.clip_start, scene.camera.data.clip_end = shot.near, 1e5 * shot.near
    with shop.current():  # given only its name, a scene is rendered at the frame of the user's
        bpy.ops.render.render()
    result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
    with tempfile.TemporaryDirectory() as folder:  # a render's pixels can be read only from a file
        result.save_render(str(path := Path(folder, "picture.png")), scene=scene)
        return pixels.read(path)


def add_lamp(
    shop: Workshop, place: Array, target: Array, shape: tuple[float, float], strength: float
) -> bpy.types.Object:
    """A soft box. Its shape is in shares of its distance; strength 1 lights white to about white."""
    distance = float(np.linalg.norm(place - target))
    light = shop.own(bpy.data.lights.new("DRA Workshop", "AREA"))
    light.shape, light.size, light.size_y = "RECTANGLE", shape[0] * distance, shape[1] * distance
    light.energy = strength * np.pi**2 * distance**2
    lamp = shop.add(light)
    lamp.matrix_world, lamp.visible_camera = facing(place, place - target), False
    return lamp
