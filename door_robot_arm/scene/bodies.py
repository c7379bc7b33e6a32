"""The scene's surfaces as arrays, with their motion. Modifiers, curves, text and instances all count."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np

from ..errors import BadInput
from ..kinematics.boxes import box_of
from ..kinematics.frames import Array, transform
from ..progress import Progress, Steps, within
from .arrays import points_of, triangles_of
from .carriers import Carrier
from .timeline import go, sample, visit
from .visibility import Obstacle

MOST_TRIANGLES = 20_000_000  # near the arm; the rest of the scene is never read
OBJECTS_PER_NOTE = 100

type Shape = tuple[Array, Array]  # world points (V, 3) and triangles (F, 3)
type Region = Array  # a world box (2, 3), its least and greatest corner; or several (N, 2, 3)


@dataclass(frozen=True, eq=False)
class Body:
    """An object's surface with its instances, or the piece of it that one bone carries, at the first time.

    It stands still, or moves rigidly by `motions`, or is deformed through `shapes`.
    """

    source: Obstacle
    points: Array
    triangles: Array
    carrier: Carrier
    start: Array  # the carrier's matrix at the first time
    motions: Array | None = None  # (T, 4, 4), from the first time to each
    shapes: Sequence[Shape] | None = None  # at each time

    @property
    def obj(self) -> bpy.types.Object:
        return self.source.original

    @property
    def name(self) -> str:
        return f"{self.obj.name}:{self.carrier.bone}" if self.carrier.bone else self.obj.name

    @property
    def hidden(self) -> bool:
        return self.source.hidden

    def on_original(self) -> "Body":
        """Fit to keep once a hidden object's stand-in is gone."""
        return self if self.carrier.bone else replace(self, carrier=Carrier(self.obj))

    def belongs_to(self, door: Carrier) -> bool:
        """Whether it is the door, or hangs from it, as a handle does."""
        return door in self.carrier.lineage() or door == Carrier(self.obj)


def moving_carriers(found: Sequence[Obstacle]) -> list[Carrier]:
    """Those whose matrices `read_bodies` needs."""
    moving = [obstacle.evaluated for obstacle in found if obstacle.changes]
    return [carrier for obj in moving for carrier in (Carrier(obj), *_bones(obj))]


def read_bodies(
    found: Sequence[Obstacle], times: Array, region: Region, matrices: Mapping[Carrier, Array] | None = None
) -> Steps[list[Body]]:
    """Whatever comes into the region. It leaves the scene at the first time.

    A caller that plays these times anyway can save a pass by noting the `matrices` of `moving_carriers`.
    """
    if matrices is None:
        matrices = yield from within(sample(moving_carriers(found), times), 0, 1 / 3)
    go(times[0])
    sources = {obstacle.evaluated: obstacle for obstacle in found}
    changing = [obj for obj, obstacle in sources.items() if obstacle.changes]
    instancers = {entry.parent.original for entry in _graph().object_instances if entry.is_instance} & set(sources)
    reshaped = [obj for obj in changing if sources[obj].reshapes or obj in instancers]
    near = {obj for obj in sources if obj in instancers or _box_meets(obj, region, matrices.get(Carrier(obj)))}
    roaming = [obj for obj in reshaped if obj not in near]
    for note in visit(times if roaming else times[:0], "Finding what bends"):
        near.update(obj for obj in roaming if obj not in near and _box_meets(obj, region))
        if note:
            yield note._replace(fraction=1 / 3)

    stretched = [obj for obj in changing if obj in near and not _is_rigid(matrices[Carrier(obj)])]
    films: dict[bpy.types.Object, list[Shape]] = {obj: [] for obj in (*reshaped, *stretched) if obj in near}
    for note in visit(times if films else times[:0], "Reading what bends"):
        for obj, (points, triangles) in _shapes(films, region).items():
            same = films[obj] and np.array_equal(films[obj][0][1], triangles)
            films[obj].append((points, films[obj][0][1] if same else triangles))
        if note:
            yield note._replace(fraction=(1 + note.fraction) / 3)

    go(times[0])
    bodies: list[Body] = []
    rigid = [obj for obj in sources if obj in near and obj not in films]
    shapes = _shapes([obj for obj in rigid if obj in instancers], region)
    count = 0
    for number, obj in enumerate((*rigid, *films)):
        shape = films[obj][0] if obj in films else shapes.get(obj) or own_shape(obj)
        _require_few(count := count + len(shape[1]))
        body = Body(sources[obj], *shape, Carrier(obj), Carrier(obj).matrix())
        if obj in films:
            bodies += _pieces(body, films[obj], {c: matrices[c] for c in (Carrier(obj), *_bones(obj))})
        elif len(body.triangles):
            bodies.append(replace(body, motions=_motions(matrices.get(body.carrier))))
        if number % OBJECTS_PER_NOTE == 0:
            yield Progress("Reading the scene", (2 + number / len(near)) / 3)
    return bodies


def tolerance(points: Array) -> float:
    """What single precision may blur at these coordinates."""
    return 2e-5 + 2e-6 * float(np.abs(points).max(initial=0))


def _graph() -> bpy.types.Depsgraph:
    return bpy.context.evaluated_depsgraph_get()


def _bones(obj: bpy.types.Object) -> Iterator[Carrier]:
    for modifier in obj.modifiers:
        if modifier.type == "ARMATURE" and modifier.object and modifier.object.pose:
            bones = modifier.object.pose.bones
            yield from (Carrier(modifier.object, bone.name) for bone in bones if bone.name in obj.vertex_groups)


def _box_meets(obj: bpy.types.Object, region: Region, matrices: Array | None = None) -> bool:
    """Anywhere on its way through these matrices, or else where it is now."""
    way = np.array(obj.matrix_world if matrices is None else matrices)
    low, high = box_of(transform(way, np.array(obj.bound_box)).reshape(-1, 3))
    return not ((low > region[..., 1, :]) | (high < region[..., 0, :])).any(axis=-1).all()


def _is_rigid(track: Array) -> bool:
    if not np.isfinite(track).all() or np.linalg.matrix_rank(track[0, :3, :3]) < 3:
        return False
    turns = track[:, :3, :3] @ np.linalg.inv(track[0, :3, :3])
    return bool(np.abs(turns @ turns.transpose(0, 2, 1) - np.eye(3)).max() < 1e-4)


def _motions(track: Array | None) -> Array | None:
    return None if track is None or (track == track[0]).all() else track @ np.linalg.inv(track[0])


def _mesh(evaluated: bpy.types.Object) -> bpy.types.Mesh:
    """In Edit Mode an object's own data reads as empty."""
    return evaluated.to_mesh() if evaluated.data.is_editmode else evaluated.data


def _mesh_shape(mesh: bpy.types.Mesh, matrix: object) -> Shape:
    _require_few(len(mesh.loops) - 2 * len(mesh.polygons))
    triangles = triangles_of(mesh)
    world = transform(np.array(matrix), points_of(mesh).astype(float)) if len(triangles) else np.empty((0, 3))
    if not (sound := np.isfinite(world).all(axis=1)).all():
        triangles = triangles[sound[triangles].all(axis=1)]
        world[~sound] = world[sound][0] if sound.any() else 0
    return world, triangles


def _require_few(triangles: int) -> None:
    if triangles > MOST_TRIANGLES:
        raise BadInput(f"Over {MOST_TRIANGLES:,} triangles lie near the door. Ignore or hide the densest objects.")


def own_shape(obj: bpy.types.Object) -> Shape:
    if obj.type != "MESH":  # a curve's or a text's surface comes as an instance
        return np.empty((0, 3)), np.empty((0, 3), np.int32)
    return _mesh_shape(_mesh(obj.evaluated_get(_graph())), obj.matrix_world)


def own_points(obj: bpy.types.Object) -> Array:
    """Those of `own_shape`, read quickly."""
    return transform(np.array(obj.matrix_world, np.float32), points_of(_mesh(obj.evaluated_get(_graph()))))


def own_bones(obj: bpy.types.Object) -> Array:
    """For each point of `own_shape`, the vertex group that has most of its weight, or -1."""
    vertices = _mesh(obj.evaluated_get(_graph())).vertices
    return np.array([next((entry.group for entry in v.groups if entry.weight > 0.5), -1) for v in vertices], int)


def _shapes(objects: Collection[bpy.types.Object], region: Region) -> dict[bpy.types.Object, Shape]:
    """With those of their instances that meet the region."""
    pieces = {obj: [own_shape(obj)] for obj in objects}
    if any(obj.type != "MESH" or obj.evaluated_get(_graph()).is_instancer for obj in objects):
        for entry in _graph().object_instances:
            wanted = entry.is_instance and entry.object.type == "MESH" and entry.parent.original in pieces
            if wanted and _box_meets(entry.object, region, entry.matrix_world):
                pieces[entry.parent.original].append(_mesh_shape(_mesh(entry.object), entry.matrix_world))
    return {obj: joined(shapes) for obj, shapes in pieces.items()}


def joined(shapes: Sequence[Shape]) -> Shape:
    starts = np.cumsum([0, *(len(points) for points, _ in shapes)])
    triangles = [faces + start for (_, faces), start in zip(shapes, starts, strict=False)]
    points = [points for points, _ in shapes]
    return np.vstack([np.empty((0, 3)), *points]), np.vstack([np.empty((0, 3), np.int32), *triangles])


def _pieces(body: Body, film: Sequence[Shape], tracks: dict[Carrier, Array]) -> Iterator[Body]:
    """Splits a changing surface into what its object and each of its bones carries rigidly, and the rest."""
    if any(triangles is not body.triangles for _, triangles in film):
        yield replace(body, shapes=film)
        return
    left = np.ones(len(body.triangles), bool)
    blur = tolerance(body.points)
    for carrier, track in tracks.items():
        if not left.any() or not _is_rigid(track):
            continue
        motions = track @ np.linalg.inv(track[0])
        riders = np.unique(body.triangles[left])
        for time in np.random.default_rng(0).permutation(len(film)).tolist():  # shuffled, so that most drop out early
            slip = transform(motions[time], body.points[riders]) - film[time][0][riders]
            riders = riders[np.abs(slip).max(axis=1) < blur]
            if not len(riders):
                break
        carried = left & np.isin(body.triangles, riders).all(axis=1)
        if carried.any():
            used, triangles = np.unique(body.triangles[carried], return_inverse=True)
            points = body.points[used]
            yield Body(body.source, points, triangles.reshape(-1, 3), carrier, track[0], _motions(track))
            left &= ~carried
    if left.any():
        triangles = body.triangles[left]
        yield replace(body, triangles=triangles, shapes=[(points, triangles) for points, _ in film])
