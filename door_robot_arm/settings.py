"""The panel's settings, stored in the scene, and the values that they make for the API."""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from . import session
from .design import PROPORTION_RANGE, SIZE_RANGE, Design, Dimensions, Look
from .errors import BadInput, DoorArmError
from .export.choices import ENGINES
from .hoist_design import BOOM_RANGE, HoistDesign, HoistDimensions
from .preferences import remember_textures
from .scene import tags
from .surfaces.quality import TEXTURE_SIZES

if TYPE_CHECKING:
    from .fit.request import Request

_DETAILS = {"LOW": "Fewest triangles", "MEDIUM": "For an arm seen from afar", "HIGH": "For an arm seen from a metre"}
_ARM_LENGTHS = {
    "lower_arm": "From the shoulder to the elbow",
    "forearm": "From the elbow to the wrist's centre",
    "tool": "From the wrist's centre to the door",
    "shoulder_drum": "The shoulder's diameter",
    "elbow_drum": "The elbow's diameter",
    "forearm_root": "The forearm's diameter at the elbow",
    "wrist_drum": "The wrist's diameter",
}
_HOIST_LENGTHS = {
    "pivot_out": "From the hub's axis out to the boom's pivot",
    "pivot_up": "From the root up to the boom's pivot",
    "shoulder_out": "From the hub's axis out to the stowed shoulder",
    "shoulder_up": "From the root up to the stowed shoulder",
    "link": "The length of each of the two links",
    "board": "How far the head is lowered at BOARD",
    "pool": "How far the head is lowered at POOL",
}


def _label(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _items(descriptions: dict[str, str]) -> list[tuple[str, str, str]]:
    return [(key, _label(key), description) for key, description in descriptions.items()]


def _is_users(_settings: object, obj: bpy.types.Object) -> bool:
    return tags.OWNER not in obj and tags.CONTEXT not in obj


def _until_set(read: Callable[[dict[str, Any]], Any]) -> Callable[[object, Any, bool], Any]:
    """Until the user sets it, a setting shows the current arm's design, so that a rebuild keeps the rest of it."""

    def shown(_settings: object, stored: Any, is_set: bool) -> Any:
        arm = None if is_set else session.current(bpy.context, "arm")
        design = arm and arm.record.get("design")
        return read(design) if design else stored

    return shown


def _of_the_look(name: str) -> dict[str, Any]:
    """A setting that is stored in the mechanisms themselves, and changes all of the scene's."""

    def read(_settings: object) -> Any:
        entry = session.current(bpy.context)
        return (entry.record.get("look", {}) if entry else {}).get(name, getattr(Look, name))

    def write(_settings: object, value: Any) -> None:
        session.state.messages.pop("surfaces", None)
        try:
            if name == "textures":
                use_textures(bpy.path.abspath(value.strip().strip('"')))
            else:
                from . import api

                api.restyle(None, **{name: tuple(value)})
        except DoorArmError as error:
            session.state.messages["surfaces"] = session.Message(str(error), failed=True)

    return {"get": read, "set": write}


def use_textures(folder: str) -> None:
    from . import api

    api.restyle(textures=folder, sets={})
    remember_textures(folder)
    session.forget_mechanisms()


def _colour(name: str, description: str) -> Any:
    return FloatVectorProperty(
        name=_label(name), description=description, subtype="COLOR", min=0, max=1, **_of_the_look(name)
    )


def _arm_length(name: str) -> Any:
    default = getattr(Dimensions, name)
    low, high = (default * share for share in PROPORTION_RANGE)
    return FloatProperty(
        name=_label(name),
        description=f"{_ARM_LENGTHS[name]}, at size 1",
        default=default,
        min=low,
        max=high,
        unit="LENGTH",
        get_transform=_until_set(lambda design: design["dimensions"][name]),
    )


def _hoist_length(name: str) -> Any:
    default = getattr(HoistDimensions, name)
    return FloatProperty(name=_label(name), description=_HOIST_LENGTHS[name], default=default, min=0, unit="LENGTH")


def _group(name: str, properties: dict[str, Any]) -> type:
    return type(name, (bpy.types.PropertyGroup,), {"__annotations__": properties})


ArmLengths = _group("DoorArmLengths", {setting.name: _arm_length(setting.name) for setting in fields(Dimensions)})
HoistLengths = _group("DoorHoistLengths", {each.name: _hoist_length(each.name) for each in fields(HoistDimensions)})


def _metres[T](group: bpy.types.PropertyGroup, kind: Callable[..., T], names: dict[str, str]) -> T:
    # Blender's floats are single precision: 1.9 must stay 1.9.
    return kind(**{name: round(getattr(group, name), 6) for name in names})


class Settings(bpy.types.PropertyGroup):
    door: PointerProperty(
        name="Door",
        description="The animated door, or the armature that moves it. Left empty, every door is detected",
        type=bpy.types.Object,
        poll=_is_users,
    )
    bone: StringProperty(name="Bone", description="The bone that moves the door")
    rail: PointerProperty(
        name="Rail",
        description="The bar that the arm rides on. Left empty, it is detected, or built where there is none",
        type=bpy.types.Object,
        poll=_is_users,
    )
    build_rail: BoolProperty(name="Build a rail", description="Build a rail even where the scene has one")
    ignore: CollectionProperty(type=bpy.types.PropertyGroup)
    include: CollectionProperty(type=bpy.types.PropertyGroup)

    size: FloatProperty(
        name="Size",
        description="The arm's size: 1 suits a door of about 6 m. A fit solves it, unless it is pinned",
        default=1,
        min=SIZE_RANGE[0],
        max=SIZE_RANGE[1],
        soft_max=5,
        get_transform=_until_set(lambda design: design["size"]),
    )
    pin_size: BoolProperty(name="Pin size", description="Make the fit keep this size")
    grip: EnumProperty(
        name="Grip",
        description="Where the arm holds the door",
        items=[
            ("AUTO", "Auto", "The fit chooses"),
            ("CURSOR", "3D cursor", "At the 3D cursor, with the door as it stands now"),
            ("OBJECT", "Empty", "At an empty, with the door as it stands now"),
        ],
    )
    grip_object: PointerProperty(
        name="Empty", description="The object that marks the grip", type=bpy.types.Object, poll=_is_users
    )
    elbow: EnumProperty(
        name="Elbow",
        description="Which side the elbow is on",
        items=_items(
            {
                "AUTO": "The fit chooses",
                "LEADING": "Ahead of the tool as the door opens",
                "TRAILING": "Behind the tool as the door opens",
            }
        ),
    )
    clearance: FloatProperty(
        name="Clearance", description="The margin to keep to obstacles", default=0.05, min=0, soft_max=1, unit="LENGTH"
    )
    pin_clearance: BoolProperty(name="Pin clearance", description="Keep this margin, instead of 5% of the size")

    detail: EnumProperty(
        name="Detail",
        description="How fine the meshes are",
        items=_items(_DETAILS),
        default=Design.detail,
        get_transform=_until_set(lambda design: list(_DETAILS).index(design["detail"])),
    )
    lengths: PointerProperty(type=ArmLengths)

    paint: _colour("paint", "The colour of the paint")
    accent: _colour("accent", "The colour of rings, stripes and other markings")
    textures: StringProperty(
        name="Textures",
        description="A folder of texture sets from Poly Haven or ambientCG. It is remembered for new arms",
        subtype="DIR_PATH",
        options={"PATH_SUPPORTS_BLEND_RELATIVE"},
        **_of_the_look("textures"),
    )
    quality: EnumProperty(
        name="Quality",
        description="Of bakes, engine textures and renders",
        items=_items({"draft": "Quick, with 1K maps and small pictures", "final": "With 2K maps and clean pictures"}),
        default="final",
    )
    texture_size: EnumProperty(
        name="Maps",
        description="The size of masks and engine textures",
        items=[("AUTO", "Auto", "1K for draft and 2K for final")]
        + [(str(side), f"{side} px", f"{side} by {side} texels") for side in TEXTURE_SIZES],
    )

    engine: EnumProperty(
        name="Engine",
        description="The engine to export for",
        items=[(engine, engine.title(), f"Files and import settings for {engine.title()}") for engine in ENGINES],
    )
    versions: EnumProperty(
        name="Versions",
        description="The versions to export",
        items=[("AB", "A and B", "Both"), ("A", "A", "Fingers only"), ("B", "B", "Bolted plate only")],
    )
    with_door: BoolProperty(name="Include the door", description="Export the door too, so that the pair is aligned")
    origin: EnumProperty(
        name="Origin",
        description="What lies at the origin of the exported files",
        items=_items({"scene": "The scene's origin, so that it lines up with the level", "root": "The arm's root"}),
    )
    out: StringProperty(
        name="Folder",
        description="Where exports, renders and reports go. Left empty, a folder beside the .blend",
        subtype="DIR_PATH",
        options={"PATH_SUPPORTS_BLEND_RELATIVE"},
    )

    booms: IntProperty(
        name="Booms",
        description="How many booms the hub has",
        default=HoistDesign.booms,
        min=BOOM_RANGE[0],
        max=BOOM_RANGE[1],
    )
    reach: FloatProperty(
        name="Reach", description="How far the head moves in by BOARD", default=HoistDesign.reach, min=0, unit="LENGTH"
    )
    rig: EnumProperty(
        name="Rig",
        description="What moves the hoist's parts",
        items=_items({"objects": "Parented objects", "armature": "The bones of an armature"}),
    )
    tender: BoolProperty(name="Tender and deck", description="Add a plain tender, and a deck with a well")
    hoist_lengths: PointerProperty(type=HoistLengths)

    def design(self) -> Design:
        return Design(round(self.size, 6), _metres(self.lengths, Dimensions, _ARM_LENGTHS), self.detail)

    def hoist_design(self) -> HoistDesign:
        dimensions = _metres(self.hoist_lengths, HoistDimensions, _HOIST_LENGTHS)
        return HoistDesign(dimensions, self.booms, round(self.reach, 6), self.rig, self.detail, self.tender)

    def maps(self) -> int | None:
        return None if self.texture_size == "AUTO" else int(self.texture_size)

    def listed(self, name: str) -> tuple[str, ...]:
        """The "ignore" or "include" list: the panel's names, and those stored with the scene's arms."""
        arms = session.entries(self.id_data, "arm")
        stored = (each for arm in arms for each in arm.record.get("request", {}).get(name, ()))
        return tuple(dict.fromkeys((*getattr(self, name).keys(), *stored)))

    def request(self) -> "Request":
        from .fit.request import Request

        door = self.door.name if self.door else ""
        if self.grip == "OBJECT" and not self.grip_object:
            raise BadInput("Pick the empty that marks the grip, or set Grip to Auto.")
        marker = {"CURSOR": self.id_data.cursor.matrix, "OBJECT": self.grip_object and self.grip_object.matrix_world}
        return Request(
            door=f"{door}:{self.bone}" if self.bone and self.door and self.door.pose else door,
            rail=self.rail.name if self.rail and not self.build_rail else "",
            build_rail=self.build_rail,
            ignore=self.listed("ignore"),
            include=self.listed("include"),
            clearance=round(self.clearance, 6) if self.pin_clearance else None,
            size=round(self.size, 6) if self.pin_size else None,
            grip=marker[self.grip].translation.to_tuple() if self.grip in marker else None,
            elbow=self.elbow,
        )


CLASSES = (ArmLengths, HoistLengths, Settings)
