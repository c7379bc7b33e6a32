"""Reads mechanisms into assets. This is all that export does in the user's scene."""

from collections.abc import Sequence

import bpy
import numpy as np

from ..progress import Steps, within
from ..scene import tags
from ..scene.mechanism import Mechanism
from ..scene.timeline import Carrier, frame_kept, go, in_scene, sample
from ..scene.visibility import shown_objects, stand_ins
from .asset import Asset
from .names import plain_name
from .part_surfaces import PartSurfaces
from .reader import Reader


def read_steps(
    mechanisms: Sequence[Mechanism], versions: Sequence[str], with_door: bool, origin: str
) -> Steps[dict[Mechanism, Asset]]:
    """Each in the current scene if it stands there, or else in its own."""
    homes: dict[bpy.types.Scene, list[Reader]] = {}
    surfaces = PartSurfaces()
    names: list[str] = []
    stems: list[str] = []
    for mechanism in mechanisms:
        door = Carrier(mechanism.door, mechanism.root.get(tags.DOOR_BONE, "")) if mechanism.door else None
        name = plain_name(f"{mechanism.name} {door.name}" if door else mechanism.name, names)
        reader = Reader(mechanism, door, name, plain_name(mechanism.name, stems), surfaces)
        scenes = mechanism.root.users_scene
        homes.setdefault(bpy.context.scene if bpy.context.scene in scenes else scenes[0], []).append(reader)
    assets: dict[Mechanism, Asset] = {}
    for number, (home, readers) in enumerate(homes.items()):
        steps = in_scene(home, _read_scene(readers, versions, with_door, origin))
        assets |= yield from within(steps, number / len(homes), (number + 1) / len(homes))
    return assets


def _read_scene(
    readers: Sequence[Reader], versions: Sequence[str], with_door: bool, origin: str
) -> Steps[dict[Mechanism, Asset]]:
    """One pass through the frames serves them all."""
    with frame_kept():
        frames = {reader: reader.frames() for reader in readers}
        for reader in readers if with_door else ():
            go(frames[reader][0])
            reader.read_door()
        carriers = [carrier for reader in readers for carrier in reader.carriers()]
        times = np.unique(np.hstack([*frames.values()]))
        with stand_ins({carrier.obj for carrier in carriers} - shown_objects()) as copies:
            seen = {carrier: Carrier(copies.get(carrier.obj, carrier.obj), carrier.bone) for carrier in carriers}
            tracks = yield from sample(seen.values(), times)
    assets = {}
    for reader, own in frames.items():
        world = {carrier: tracks[seen[carrier]][np.isin(times, own)] for carrier in reader.carriers()}
        assets[reader.mechanism] = reader.asset(world, own, versions, origin)
    return assets
