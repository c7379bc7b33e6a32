"""The arm's controls, and the solver that turns the door's pose into joint values.

The door carries a `target` empty at the wrist centre. The `reader`, under the root, copies it, so its local
matrix is the target in the root's space wherever the ship is. The `solver` holds the stages and the joints.
"""

import bpy

from ..design import VERSIONS, Design
from ..kinematics.arm import Gearing, Target, Triple, solve
from ..kinematics.expression import Expr, Value, clamp, if_less, symbol
from ..kinematics.frames import Pose
from ..kinematics.skeleton import HINGES, JOINTS, LIMITS
from ..scene import tags
from .compiler import Slot
from .drivers import channel, control, custom, drive, property_store

MODES = {
    tags.FOLLOW: ("Follow door", "The door's motion drives the arm"),
    tags.MANUAL: ("Manual", "The joint sliders drive the arm"),
    tags.REST: ("Rest", "All rotations 0, as modelled"),
}
TOOLS = ("Fingers that grip a fixture", "A plate bolted to the door")
SOLVER_STAGE = "solve"


def add_controls(root: bpy.types.Object, travel: float) -> None:
    def dropdown(name: str, description: str, items: list[tuple[str, str]], value: int) -> None:
        root[name] = value
        entries = [(label, label, tip, 0, number) for number, (label, tip) in enumerate(items)]
        root.id_properties_ui(name).update(description=description, items=entries)

    def slider(name: str, description: str, low: float, high: float, subtype: str) -> None:
        root[name] = 0.0
        root.id_properties_ui(name).update(description=description, min=low, max=high, default=0.0, subtype=subtype)

    dropdown(tags.VERSION, "Which tool the arm carries", list(zip(VERSIONS, TOOLS, strict=True)), 0)
    dropdown(tags.MODE, "What moves the arm", list(MODES.values()), tags.MANUAL)
    slider("travel", "The carriage along its rail, in Manual mode", -travel, travel, "DISTANCE")
    for hinge in HINGES:
        slider(hinge, f"The {hinge} joint, in Manual mode", *LIMITS[hinge], "ANGLE")
    slider("open", "Opens version A's fingers", 0.0, 1.0, "FACTOR")


def joint_symbols(root: bpy.types.Object, solver: bpy.types.Object) -> Pose:
    """The joints as the parts read them, so that a new door changes the solver alone.

    The fingers read the root: whatever reads the solver is worked out again at every frame.
    """
    for joint in JOINTS:
        solver[joint] = 0.0
    fingers = if_less(control(root, tags.MODE), tags.REST, control(root, "open"), 0.0)
    return {joint: control(solver, joint) for joint in JOINTS} | {"open": fingers}


def drive_solver(
    root: bpy.types.Object,
    solver: bpy.types.Object,
    design: Design,
    gearing: Gearing,
    wrist_branch: int = 1,
    reader: bpy.types.Object | None = None,
) -> None:
    """Replaces the solver's drivers. With no reader, following the door is the rest pose."""
    for name in [name for name in solver.keys() if name.startswith(SOLVER_STAGE)]:  # noqa: SIM118
        solver.driver_remove(custom(solver, name).path)
        del solver[name]
    mode = control(root, tags.MODE)
    outputs: dict[Slot, Value] = {}

    def choose(joint: str, solved: Value) -> Value:
        return if_less(mode, tags.MANUAL, solved if reader else 0.0, control(root, joint) * (tags.REST - mode))

    def hold(joint: str, value: Value, low: Value, high: Value) -> Value:
        """A property's range clamps its driven value, which saves a driver. It can't follow a limit that moves."""
        if isinstance(low, Expr):
            value = clamp(value, low, high)
        else:
            solver.id_properties_ui(joint).update(min=low, max=high)
        outputs[custom(solver, joint)] = value
        return control(solver, joint)

    def column(index: int) -> Triple:
        x, y, z = (symbol(Slot(reader, f"matrix_local[{index}][{row}]", unchecked=True)) for row in range(3))
        return x, y, z

    solve(Target(column(3), column(0), column(2)), gearing, design.dimensions, design.size, wrist_branch, choose, hold)
    drive(outputs, property_store(solver, SOLVER_STAGE))


def show_in_version(root: bpy.types.Object, obj: bpy.types.Object) -> None:
    hidden = abs(control(root, tags.VERSION) - VERSIONS.index(obj[tags.ONLY_IN]))
    drive({channel(obj, "hide_viewport"): hidden, channel(obj, "hide_render"): hidden}, property_store(obj))
