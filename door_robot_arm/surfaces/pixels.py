"""Images as arrays of (rows, columns, RGB) from 0 to 1, bottom row first."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import imbuf
import numpy as np

from ..errors import BadInput
from ..kinematics.frames import Array
from ..scene import tags

LUMINANCE = (0.2126, 0.7152, 0.0722)


def to_linear(values: Array) -> Array:
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def to_srgb(values: Array) -> Array:
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * np.maximum(values, 0) ** (1 / 2.4) - 0.055)


def from_buffer(buffer: imbuf.types.ImBuf) -> Array:
    with buffer.with_buffer() as view:
        values = np.array(np.array(view)[..., :3], np.float32)
    return values / 255 if buffer.buffer_type == "BYTE" else values


def as_bytes(values: Array) -> Array:
    return values if values.dtype == np.uint8 else (np.clip(values, 0, 1) * 255 + 0.5).astype(np.uint8)


def to_buffer(values: Array) -> imbuf.types.ImBuf:
    buffer = imbuf.new(values.shape[1::-1], planes=8 * values.shape[2])
    with buffer.with_buffer(write=True) as view:
        np.asarray(view)[..., 3] = 255
        np.asarray(view)[..., : values.shape[2]] = as_bytes(values)
    return buffer


def resized(values: Array, width: int, height: int) -> Array:
    buffer = to_buffer(values)
    buffer.resize((width, height), method="BILINEAR")
    return from_buffer(buffer)


def read(path: Path) -> Array:
    try:
        buffer = imbuf.load(str(path))
    except (OSError, ValueError) as error:
        raise BadInput(f"{path} can't be read as an image.") from error
    return from_buffer(buffer)


def encode(values: Array, file_type: str = "PNG", quality: int = 90) -> bytes:
    buffer = to_buffer(values)
    buffer.file_type, buffer.compress, buffer.quality = file_type, 15, quality
    with TemporaryDirectory() as folder:  # a JPEG can't be written to memory
        imbuf.write(buffer, filepath=str(path := Path(folder, "image")))
        return path.read_bytes()


def packed_image(file_name: str, data: bytes, colour: bool = False) -> bpy.types.Image:
    """An image whose file is stored inside the .blend, so that no move can lose it."""
    image = bpy.data.images.new(Path(file_name).stem, 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image.filepath_raw = f"//textures/{file_name}"
    image.colorspace_settings.name = "sRGB" if colour else "Non-Color"
    image[tags.OURS] = True
    return image


def image_pixels(image: bpy.types.Image) -> Array:
    """RGBA, as stored."""
    width, height = image.size
    values = np.empty((height, width, 4), np.float32)
    image.pixels.foreach_get(values.ravel())
    return values
