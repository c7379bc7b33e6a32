"""Makes an arm anew in its own place: to give it another design, or to mend it."""

from contextlib import ExitStack, suppress
from dataclasses import replace

import bpy

from ..check.run import check_steps
from ..design import Design
from ..errors import Refusal
from ..fit.door import Bed
from ..kinematics.skeleton import OWN_RAIL, OWN_RAIL_HEIGHT, REST, Track
from ..progress import Progress, Steps
from ..scene import tags
from ..scene.mechanism import Mechanism
from ..scene.removal import remove
from ..scene.replacing import hand_over, meshes_withheld, name_freed, succeed
from ..surfaces.materials import look_of
from .binding import Binding, bind, binding_of
from .build import design_of, erect
from .fitting import fit_steps, request_of


def rebuild_steps(arm: Mechanism, design: Design) -> Steps[Mechanism]:
    """A fitted arm keeps its place if its design does and Check passes there. Otherwise it is fitted anew."""
    before, binding = design_of(arm), binding_of(arm)
    with meshes_withheld(arm):
        if not binding or design == before:
            yield Progress(f"Rebuilding {arm.name}", 0.1)
            with suppress(Refusal):
                return (yield from _in_place(arm, design, binding))
        request = request_of(arm)
        request = replace(request, size=design.size) if abs(design.size - before.size) > 1e-6 else request
        return (yield from fit_steps([request], design, arm=arm)).arms[0]


def _in_place(arm: Mechanism, design: Design, binding: Binding | None) -> Steps[Mechanism]:
    size = arm.record["size"]
    track = Track(**arm.record["track"]) if binding else OWN_RAIL.scaled(design.size)
    with ExitStack() as undo:
        name = undo.enter_context(name_freed(arm))
        seat = Bed(binding.bed) if binding else None
        new = erect(design, look_of(arm), arm.version or "A", track, bpy.context.scene, seat, name)
        undo.callback(remove, new)
        if binding:
            new.remember(request=arm.record["request"])
            bind(new, binding)
        else:
            new.root.parent, new.root.matrix_parent_inverse = arm.root.parent, arm.root.matrix_parent_inverse
        new.root.matrix_basis = arm.root.matrix_basis
        new.root.location += new.root.matrix_basis.col[2].xyz * OWN_RAIL_HEIGHT * (design.size - size)
        undo.enter_context(hand_over(arm, new))
        if binding and not (yield from check_steps([new], curves=False, absent=arm.objects())).passed:
            raise Refusal(f"{name!r} doesn't pass Check where it stands.")
        for control in filter(arm.root.__contains__, (tags.MODE, *REST)):
            new.set_control(control, arm.root[control] * (design.size / size if control == "travel" else 1))
        undo.pop_all()
    succeed(arm, new)
    bpy.context.view_layer.update()
    return new
