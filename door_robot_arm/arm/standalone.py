"""Writes arms to a file of their own, with just enough of the scene around them to play and be checked there."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import bpy
import numpy as np

from ..kinematics.boxes import box_of, grown
from ..progress import Progress, Steps, within
from ..scene import tags
from ..scene.bodies import read_bodies
from ..scene.carriers import Carrier
from ..scene.files import save_blend
from ..scene.mechanism import Mechanism
from ..scene.timeline import frame_kept, motion_times, sample
from ..scene.visibility import named, obstacles, shown_objects
from .context import needs
from .doors import family
from .showroom import find_showroom

CONTEXT_NAME = "Context"
NEARBY = 1.5  # from any pivot of the arm, for its size
SCENE_SETTINGS = {
    "": ("frame_start", "frame_end", "frame_current"),
    "render": ("fps", "fps_base"),
    "unit_settings": ("system", "scale_length", "length_unit"),
}


def standalone_steps(arms: Sequence[Mechanism], path: Path) -> Steps[None]:
    """The open file is left as it was."""
    with frame_kept():
        nearby = yield from within(_nearby(arms), 0, 0.8)
    yield Progress("Writing the standalone file", 0.8)
    ours = {obj for arm in arms for obj in arm.objects()}
    theirs = {block for block in needs({*nearby, *ours}) if tags.OWNER not in block and tags.OURS not in block}
    home = bpy.context.scene
    with ExitStack() as undo:
        scene, context = bpy.data.scenes.new("Arms"), bpy.data.collections.new(CONTEXT_NAME)
        undo.callback(bpy.data.batch_remove, (scene, context))
        for owner, names in SCENE_SETTINGS.items():
            source, target = (getattr(each, owner) if owner else each for each in (home, scene))
            for name in names:
                setattr(target, name, getattr(source, name))
        for group in (*(arm.collection for arm in arms), context):
            scene.collection.children.link(group)
        for obj in ours - set(scene.objects):
            scene.collection.objects.link(obj)
        brought = sorted(theirs.intersection(home.objects), key=lambda obj: obj.name)
        for obj in brought:
            context.objects.link(obj)
        scene.view_layers[0].update()
        for obj in set(brought) - shown_objects():
            obj.hide_set(True, view_layer=scene.view_layers[0])
        # The stamp is on the user's own blocks only while they are being written.
        for block in (context, *theirs):
            if tags.CONTEXT not in block and not block.library:
                block[tags.CONTEXT] = block.name
                undo.callback(block.pop, tags.CONTEXT)
        save_blend(path, portable=True, only={scene, *filter(None, [find_showroom()])})


def _nearby(arms: Sequence[Mechanism]) -> Steps[set[bpy.types.Object]]:
    """The doors and rails, and whatever comes near an arm at some time."""
    fitted = [arm for arm in arms if arm.door]
    found = {obj for arm in fitted for obj in family(Carrier(arm.door))} | {arm.rail for arm in fitted if arm.rail}
    times = motion_times(arm.door for arm in fitted)
    for arm in fitted:
        pivots = [Carrier(obj) for obj in arm.objects() if tags.MOTION in obj and tags.ONLY_IN not in obj]
        tracks = yield from sample(pivots, times)
        points = np.concatenate(list(tracks.values()))[:, :3, 3]
        request = arm.record["request"]
        skip = named(request["ignore"]) | {obj for obj in bpy.context.scene.objects if tags.OWNER in obj}
        with obstacles(skip, named(request["include"])) as around:
            region = grown(box_of(points), NEARBY * arm.record["size"])
            found |= {body.obj for body in (yield from read_bodies(around, times, region))}
    return found
