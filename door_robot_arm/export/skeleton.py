"""Finds the joints of a mechanism, whether objects or bones hold them, and their rest pose."""

from collections.abc import Iterable
from itertools import takewhile

import numpy as np
from mathutils import Matrix

from ..errors import Refusal
from ..kinematics.frames import Array
from ..scene import tags
from ..scene.assembly import SKELETON
from ..scene.carriers import Carrier
from ..scene.mechanism import Mechanism
from .asset import MOUNT, Pivot


def joint_name(carrier: Carrier) -> str:
    """An object and a bone that stand for the same frame have the same name."""
    key = carrier.obj.get(tags.KEY, "")
    return key if not carrier.bone else carrier.bone if key == SKELETON else f"{key}_{carrier.bone}"


def _is_driven(carrier: Carrier, *channels: str) -> bool:
    paths = {carrier.holder.path_from_id(channel) for channel in channels}
    animation = carrier.obj.animation_data
    return bool(animation) and any(curve.data_path in paths for curve in animation.drivers)


def _turns(carrier: Carrier) -> bool:
    return _is_driven(carrier, "rotation_euler", "rotation_axis_angle")


def pivot_of(carrier: Carrier) -> Pivot | None:
    joint = carrier.holder
    if tags.MOTION not in joint or not (_turns(carrier) or _is_driven(carrier, "location")):
        return None
    limits = tuple(joint[tags.RANGE]) if tags.RANGE in joint else None
    return Pivot(joint[tags.MOTION], tuple(joint[tags.AXIS]), limits)


def _local_rest(carrier: Carrier) -> Matrix:
    joint = carrier.holder
    location, rotation, scale = joint.matrix_basis.decompose()
    if _is_driven(carrier, "location"):
        location = joint.get(tags.HOME, location)[:]
    basis = Matrix.LocRotScale(location, None if _turns(carrier) else rotation, scale)
    if carrier.bone:
        above = joint.parent.bone.matrix_local if joint.parent else Matrix()
        return above.inverted() @ joint.bone.matrix_local @ basis
    parent = carrier.parent()
    tail = parent.holder.bone.length if parent and parent.bone else 0
    return Matrix.Translation((0, tail, 0)) @ joint.matrix_parent_inverse @ basis


class Skeleton:
    """The joints that these carriers need: all that moves between them and the root, and the `required` themselves."""

    def __init__(self, mechanism: Mechanism, riders: Iterable[Carrier], required: Iterable[Carrier]) -> None:
        self.root = Carrier(mechanism.root)
        required = list(required)
        chains = [link for rider in (*riders, *required) for link in reversed(self._chain(rider))]
        names = {joint_name(link) for link in chains if tags.MOTION in link.holder or link in required}
        self.carriers = {MOUNT: self.root}  # parents first
        for link in chains:
            if joint_name(link) in names:
                self.carriers.setdefault(joint_name(link), link)

    def _chain(self, carrier: Carrier) -> list[Carrier]:
        """Itself and its parents below the root."""
        if self.root not in carrier.lineage():
            raise Refusal(f"{carrier.name!r} no longer hangs from {self.root.name!r}. Rebuild it, then export.")
        return list(takewhile(lambda link: link != self.root, carrier.lineage()))

    def joint_of(self, carrier: Carrier | None) -> str:
        """The joint that it is, or that it rides on."""
        names = map(joint_name, self._chain(carrier or self.root))
        return next((name for name in names if name in self.carriers), MOUNT)

    def rest(self, carrier: Carrier) -> Array:
        """In the root's space, with every driven joint at zero."""
        matrix = np.eye(4)
        for link in self._chain(carrier):
            matrix = np.array(_local_rest(link)) @ matrix
        return matrix
