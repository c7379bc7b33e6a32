"""Reads mechanisms into assets. This is all that export does in the user's scene."""

from collections.abc import Sequence

import bpy
import numpy as np

from ..progress import Steps, nth
from ..scene.carriers import Carrier, door_of
from ..scene.mechanism import Mechanism
from ..scene.timeline import frame_kept, go, in_scene, sample
from ..scene.visibility import shown_objects, stand_ins
from .asset import Asset
from .choices import Choices
from .names import plain_name
from .part_surfaces import PartSurfaces
from .reader import Reader


def read_steps(mechanisms: Sequence[Mechanism], choices: Choices) -> Steps[dict[Mechanism, Asset]]:
    homes: dict[bpy.types.Scene, list[Reader]] = {}
    surfaces = PartSurfaces()
    names: list[str] = []
    stems: list[str] = []
    for mechanism in mechanisms:
        door = door_of(mechanism)
        name = plain_name(f"{mechanism.name} {door.name}" if door else mechanism.name, names)
        reader = Reader(mechanism, door, name, plain_name(mechanism.name, stems), surfaces)
        homes.setdefault(mechanism.home, []).append(reader)
    assets: dict[Mechanism, Asset] = {}
    for number, (home, readers) in enumerate(homes.items()):
        steps = in_scene(home, _read_scene(readers, choices))
        assets |= yield from nth(steps, number, len(homes))
    return assets


def _read_scene(readers: Sequence[Reader], choices: Choices) -> Steps[dict[Mechanism, Asset]]:
    """One pass through the frames serves them all."""
    with frame_kept():
        frames = {reader: reader.frames() for reader in readers}
        for reader in readers if choices.with_door else ():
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
        assets[reader.mechanism] = reader.asset(world, own, choices.versions, choices.origin)
    return assets
