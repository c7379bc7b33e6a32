"""A mechanism under check: what it is made of and what it was asked to keep clear of."""

from functools import cached_property

import bpy

from ..design import MARGIN_PER_SIZE
from ..scene import tags
from ..scene.carriers import Carrier, door_of
from ..scene.mechanism import Mechanism
from ..scene.units import metres_per_unit
from ..scene.visibility import named
from .report import Finding, Severity, Topic, Verdict

PRECISION_PER_SIZE = 1e-4


class Subject:
    """Holds the verdict as it fills. `objects` are the scene's: a deleted one can linger in the file."""

    def __init__(self, mechanism: Mechanism, objects: set[bpy.types.Object]) -> None:
        self.mechanism, self.record = mechanism, mechanism.record
        self.root = Carrier(mechanism.root)
        self.fitted = "request" in self.record
        self.size: float = self.record["size"]
        self.precision = PRECISION_PER_SIZE * self.size
        self.objects = [obj for obj in mechanism.objects() if obj in objects]
        self.keyed = {key: obj for key, obj in mechanism.keyed().items() if obj in objects}
        parts = (obj for obj in mechanism.parts() if obj in objects)
        self.parts = [obj for obj in parts if self.fitted or obj[tags.PART] != "fixture"]
        door = door_of(mechanism) if mechanism.door in objects else None
        self.door = door if door and (not door.bone or (door.obj.pose and door.bone in door.obj.pose.bones)) else None
        self.rail = mechanism.rail if mechanism.rail in objects else None
        request = self.record.get("request", {})
        self.verdict = Verdict(
            mechanism.name,
            mechanism.kind,
            MARGIN_PER_SIZE * self.size if request.get("clearance") is None else request["clearance"],
            metres_per_unit(),
            door=self.door.name if self.door else None,
            rail=self.rail.name if self.rail else None,
            ignored=list(request.get("ignore", ())),
            included=list(request.get("include", ())),
        )

    @cached_property
    def ignored(self) -> set[bpy.types.Object]:
        return named(self.verdict.ignored) if self.verdict.ignored else set()

    @cached_property
    def included(self) -> set[bpy.types.Object]:
        """With the door and the rail, which count even while they are hidden."""
        wanted = named(self.verdict.included) if self.verdict.included else set()
        return wanted | {obj for obj in (self.door and self.door.obj, self.rail) if obj}

    def find(
        self,
        severity: Severity,
        topic: Topic,
        message: str,
        *objects: bpy.types.Object,
        frame: float | None = None,
        distance: float | None = None,
        version: str | None = None,
    ) -> None:
        names = tuple(obj.name for obj in objects)
        self.verdict.findings.append(Finding(severity, topic, message, frame, names, distance, version))


def mover(part: bpy.types.Object) -> Carrier | None:
    """The nearest joint that carries the part, if any does."""
    return next((carrier for carrier in Carrier(part).lineage() if tags.MOTION in carrier.holder), None)
