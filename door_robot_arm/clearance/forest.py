"""Box trees over many pieces' triangles, in shared arrays. A node is split only when a search asks for it."""

from collections.abc import Sequence

import numpy as np

from ..kinematics.frames import Array
from .solids import Piece

LOW, HIGH, INNER, OUTER = slice(0, 3), slice(3, 6), 6, 7  # the rows of a box


class Forest:
    """Node n is the root of piece n. Beside its corners a box has a range of distances from a hinge's axis."""

    def __init__(self, pieces: Sequence[tuple[Piece, Array | None]]) -> None:
        """Each piece comes with its triangles' range of distances (2, F), or with none."""
        counts = np.array([len(piece.triangles) for piece, _ in pieces])
        starts = np.cumsum(counts) - counts
        firsts: dict[Piece, int] = {}
        filled = 0
        self._boxes = np.zeros((8, counts.sum()), np.float32)
        self._corners = np.empty((3, counts.sum()), np.int32)
        for (piece, radii), start, count in zip(pieces, starts, counts, strict=True):
            if firsts.setdefault(piece, filled) == filled:
                filled += piece.points[0].size
            self._corners[:, start : start + count] = piece.triangles.T + firsts[piece]
            self._boxes[:INNER, start : start + count] = piece.boxes
            if radii is not None:
                self._boxes[INNER:, start : start + count] = radii
        self._points = np.concatenate([piece.points.reshape(3, -1) for piece in firsts], axis=1)
        self._order = np.arange(counts.sum(), dtype=np.int32)

        most = 2 * counts.sum()  # memory is taken only as nodes are written
        self.boxes = np.empty((most, 8), np.float32)
        self.count, self._start, self._child, self._tree = np.empty((4, most), np.int32)
        self._row, self._pivot = np.empty(most, np.int8), np.empty(most, np.float32)
        self._used = 0
        self._bends = np.array([piece.bends for piece, _ in pieces])
        self._shapes = np.array([piece.shapes * piece.points.shape[2] for piece, _ in pieces], np.int32)
        self._add(starts, counts, np.arange(len(pieces)), self._boxes)

    def bends(self, nodes: Array) -> Array:
        return self._bends[self._tree[nodes]]

    def triangle(self, nodes: Array, times: Array | int = 0) -> Array:
        """One triangle of each node, in its piece's frame: of a leaf, the only one."""
        chosen = self._order[self._start[nodes] + self.count[nodes] // 2]
        return self._points.take(self._corners.take(chosen, axis=1) + self._shapes[self._tree[nodes], times], axis=1)

    def children(self, nodes: Array) -> Array:
        """The first child of each node. The second follows it."""
        if len(whole := np.unique(nodes[self._child[nodes] < 0])):
            self._split(whole)
        return self._child[nodes]

    def _split(self, nodes: Array) -> None:
        counts = self.count[nodes]
        offsets = np.cumsum(counts) - counts
        rank = np.arange(counts.sum()) - offsets.repeat(counts)
        places = rank + self._start[nodes].repeat(counts)
        members = self._order[places]
        rows = (self._row[nodes].astype(np.int64) * len(self._order)).repeat(counts)
        first = self._boxes.take(rows + members) < self._pivot[nodes].repeat(counts)
        firsts = np.add.reduceat(first, offsets, dtype=np.int32)
        if (alike := (firsts == 0) | (firsts == counts)).any():
            firsts = np.where(alike, counts // 2, firsts)
            first = np.where(alike.repeat(counts), rank < firsts.repeat(counts), first)
        front = rank < firsts.repeat(counts)
        members[front], members[~front] = members[first], members[~first]
        self._order[places] = members
        self._child[nodes] = self._used + 2 * np.arange(len(nodes))
        starts = np.column_stack([self._start[nodes], self._start[nodes] + firsts]).ravel()
        counts = np.column_stack([firsts, counts - firsts]).ravel()
        self._add(starts, counts, self._tree[nodes].repeat(2), self._boxes.take(members, axis=1))

    def _add(self, starts: Array, counts: Array, trees: Array, boxes: Array) -> None:
        """A node will be split where its triangles' boxes differ most, which also parts the long from the short."""
        new = slice(self._used, self._used + len(counts))
        self._used = new.stop
        offsets = np.cumsum(counts) - counts
        least, most = np.minimum.reduceat(boxes, offsets, axis=1), np.maximum.reduceat(boxes, offsets, axis=1)
        self._start[new], self.count[new], self._tree[new], self._child[new] = starts, counts, trees, -1
        self._row[new] = rows = (most - least).argmax(axis=0)
        self._pivot[new] = (least + most)[rows, np.arange(len(rows))] / 2
        least[HIGH], least[OUTER] = most[HIGH], most[OUTER]
        self.boxes[new] = least.T
