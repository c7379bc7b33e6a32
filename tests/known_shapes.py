"""Small mechanisms of plain boxes, whose surfaces can be reasoned about."""

import json

import bpy
import numpy as np

from door_robot_arm.mesh.data import Finish
from door_robot_arm.scene import tags
from door_robot_arm.scene.mechanism import Mechanism

CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
TOP = 5


def box(low, high, finish=Finish.PAINT):
    return np.where(CORNERS, high, low).astype(float), finish


def mechanism_of(parts, name="Shapes", design="shapes"):
    """`parts` maps keys to lists of boxes. Each face gets one cell of a square grid on the second UV map."""
    root = bpy.data.objects.new(name, None)
    root[tags.KIND], root[tags.FORMAT], root[tags.DESIGN], root[tags.OWNER] = "arm", 1, design, root
    root[tags.KEY], root[tags.RECORD] = "root", json.dumps({"size": 1, "look": {}, "keys": list(parts)})
    bpy.context.scene.collection.objects.link(root)
    columns = int(np.ceil(np.sqrt(6 * sum(map(len, parts.values())))))
    first_cell = 0
    for key, boxes in parts.items():
        points = np.concatenate([corners for corners, _ in boxes])
        quads = np.concatenate([SIDES + 8 * index for index in range(len(boxes))])
        mesh = bpy.data.meshes.new(key)
        mesh.from_pydata(points.tolist(), [], quads.tolist())
        sides = np.linalg.norm(points[quads[:, [1, 3]]] - points[quads[:, :1]], axis=-1)
        cells = first_cell + np.arange(len(quads))
        first_cell += len(quads)
        atlas = (np.stack([cells % columns, cells // columns], -1)[:, None] + 0.06 + 0.88 * SQUARE) / columns
        for layer, uv in ((tags.TILING_UV, SQUARE * sides[:, None]), (tags.MASK_UV, atlas)):
            mesh.uv_layers.new(name=layer).uv.foreach_set("vector", uv.ravel())
        finishes = np.repeat([int(finish) for _, finish in boxes], 6)
        mesh.attributes.new(tags.FINISH, "INT", "FACE").data.foreach_set("value", finishes)
        obj = bpy.data.objects.new(f"{name}_{key}", mesh)
        obj.parent, obj[tags.OWNER], obj[tags.KEY], obj[tags.PART] = root, root, key, "detail"
        bpy.context.scene.collection.objects.link(obj)
    return Mechanism(root)


def twin_of(mechanism, name="Twin"):
    root = mechanism.root.copy()
    root.name, root[tags.OWNER] = name, root
    bpy.context.scene.collection.objects.link(root)
    for part in mechanism.parts():
        copy = part.copy()
        copy.parent, copy[tags.OWNER] = root, root
        bpy.context.scene.collection.objects.link(copy)
    return Mechanism(root)


def swatches():
    """One box of each finish, in the order of `Finish`."""
    return mechanism_of(
        {"row": [box((0.5 * finish, 0, 0), (0.5 * finish + 0.3, 0.3, 0.3), finish) for finish in Finish]}
    )


def top_texel(values, part, box_index, x, y):
    """What a map holds at a point of a box's top face."""
    mesh = part.data
    face = mesh.polygons[6 * box_index + TOP]
    corners = np.array([mesh.vertices[index].co for index in face.vertices])
    uv = np.array([mesh.uv_layers[tags.MASK_UV].uv[loop].vector for loop in face.loop_indices])
    share = (np.array([x, y]) - corners[0, :2]) / (corners[2, :2] - corners[0, :2])
    column, row = ((uv[0] + share * (uv[2] - uv[0])) * len(values)).astype(int)
    return values[row, column]
