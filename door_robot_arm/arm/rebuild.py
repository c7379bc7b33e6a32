"""Gives an arm new settings, in place."""

from contextlib import ExitStack
from dataclasses import replace

import bpy

from ..design import Design, Look
from ..fit.door import Bed
from ..kinematics.skeleton import OWN_RAIL, OWN_RAIL_HEIGHT, REST, Track
from ..progress import Progress, Steps
from ..scene import tags
from ..scene.mechanism import Mechanism, mechanisms
from ..scene.removal import remove
from ..surfaces.materials import dress
from .binding import bind, binding_of
from .build import design_of, erect
from .fitting import fit_steps, request_of
from .replacing import name_freed, succeed


def rebuild_steps(arm: Mechanism, design: Design, look: Look) -> Steps[Mechanism]:
    """A fitted arm whose shape changes is fitted anew; a size that differs from its own is then pinned."""
    before, binding = design_of(arm), binding_of(arm)
    twins = [other for other in mechanisms(bpy.data.objects) if other.root[tags.DESIGN] == arm.root[tags.DESIGN]]
    if design == before and twins == [arm]:
        dress(arm, look)
        return arm
    if binding and design != before:
        request = request_of(arm)
        request = replace(request, size=design.size) if abs(design.size - before.size) > 1e-6 else request
        return (yield from fit_steps([request], design, look, arm=arm)).arms[0]

    yield Progress(f"Rebuilding {arm.name}", 0.1)
    track = Track(**arm.record["track"]) if binding else OWN_RAIL.scaled(design.size)
    with ExitStack() as undo:
        name = undo.enter_context(name_freed(arm))
        seat = Bed(binding.bed) if binding else None
        new = erect(design, look, arm.version or "A", track, bpy.context.scene, seat, name)
        undo.callback(remove, new)
        if binding:
            new.remember(request=arm.record["request"])
            bind(new, binding)
        else:
            new.root.parent, new.root.matrix_parent_inverse = arm.root.parent, arm.root.matrix_parent_inverse
        new.root.matrix_basis = arm.root.matrix_basis
        new.root.location += new.root.matrix_basis.col[2].xyz * OWN_RAIL_HEIGHT * (design.size - before.size)
        for control in (tags.MODE, *REST):
            new.set_control(control, arm.root[control] * (design.size / before.size if control == "travel" else 1))
        undo.pop_all()
    succeed(arm, new)
    bpy.context.view_layer.update()
    return new
