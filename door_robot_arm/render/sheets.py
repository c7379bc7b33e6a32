"""Many pictures in one file: a contact sheet, and a clip."""

import struct
from collections.abc import Mapping, Sequence

import blf
import numpy as np

from ..kinematics.frames import Array
from ..surfaces import pixels

PAPER = 0.07
ROW_ASPECT = 3.8  # a row is filled up to about this many heights


def stacked(pictures: Sequence[Array]) -> Array:
    """Pictures of one width, the first on top, with a line between."""
    whole = np.vstack(pictures[::-1])
    for row in np.cumsum([len(picture) for picture in pictures[:0:-1]], dtype=int):
        whole[row - 1 : row + 1] = PAPER
    return whole


def side_by_side(pictures: Sequence[Array]) -> Array:
    """Pictures of one size, two to a row."""
    if len(pictures) == 1:
        return pictures[0]
    cells = [*pictures, np.full_like(pictures[0], PAPER)]
    whole = stacked([np.hstack(cells[first : first + 2]) for first in range(0, len(pictures), 2)])
    whole[:, whole.shape[1] // 2 - 1 : whole.shape[1] // 2 + 1] = PAPER
    return whole


def _labelled(picture: Array, label: str, width: int, height: int) -> Array:
    small, size = pixels.resized(picture, width, height), max(9, height // 24)
    small[: 2 * size] *= 0.4
    buffer = pixels.to_buffer(small)
    blf.size(0, size)
    blf.color(0, 1, 1, 1, 1)
    blf.position(0, size * 0.6, size * 0.6, 0)
    with blf.bind_imbuf(0, buffer):
        blf.draw_buffer(0, label)
    return pixels.from_buffer(buffer)


def contact_sheet(pictures: Mapping[str, Array], width: int) -> Array:
    """The pictures with their names, in rows that each fill the width."""
    aspects = {name: picture.shape[1] / picture.shape[0] for name, picture in pictures.items()}
    rows: list[list[str]] = [[]]
    for name in pictures:
        if rows[-1] and sum(aspects[other] for other in (*rows[-1], name)) > 1.1 * ROW_ASPECT:
            rows.append([])
        rows[-1].append(name)
    gap, strips = max(2, width // 300), []
    for row in rows:
        height = int((width - gap * (len(row) + 1)) / max(sum(map(aspects.__getitem__, row)), 0.75 * ROW_ASPECT))
        strip, left = np.full((height + gap, width, 3), PAPER, np.float32), gap
        for name in row:
            across = int(height * aspects[name])
            strip[:height, left : left + across] = _labelled(pictures[name], name.replace("_", " "), across, height)
            left += across + gap
        strips.append(strip)
    return np.concatenate([np.full((gap, width, 3), PAPER, np.float32), *strips[::-1]])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def _three_bytes(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def clip(frames: Sequence[Array], milliseconds: Sequence[int]) -> bytes:
    """A looping WebP, which browsers play. Blender writes only still ones, whose image chunks are its frames."""
    height, width = frames[0].shape[:2]
    extent, animated, unblended = _three_bytes(width - 1, height - 1), b"\2\0\0\0", b"\2"
    chunks = [_chunk(b"VP8X", animated + extent), _chunk(b"ANIM", bytes(6))]
    for frame, duration in zip(frames, milliseconds, strict=True):
        still = pixels.encode(frame, "WEBP", 72)
        header = _three_bytes(0, 0) + extent + _three_bytes(duration) + unblended
        chunks.append(_chunk(b"ANMF", header + still[still.index(b"VP8 ") :]))
    return _chunk(b"RIFF", b"WEBP" + b"".join(chunks))
