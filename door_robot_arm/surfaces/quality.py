"""What draft and final mean for bakes and renders."""

from dataclasses import dataclass

from ..design import require_choice

QUALITIES = ("draft", "final")
TEXTURE_SIZES = (512, 1024, 2048, 4096)


@dataclass(frozen=True)
class Quality:
    texture_size: int
    bake_samples: int
    picture_width: int
    render_samples: int
    clip_frames: int

    @staticmethod
    def named(name: str) -> "Quality":
        require_choice("quality", name, QUALITIES)
        return Quality(1024, 1, 960, 8, 16) if name == "draft" else Quality(2048, 4, 1600, 64, 48)

    @property
    def preview_samples(self) -> int:
        """More would be a third of a whole `make`, for a picture that looks the same."""
        return min(self.render_samples, 12)

    def side(self, size: int | None) -> int:
        """Of the maps, in texels: the user's choice, or else this quality's own."""
        if size is not None:
            require_choice("texture size", str(size), tuple(map(str, TEXTURE_SIZES)))
        return size or self.texture_size
