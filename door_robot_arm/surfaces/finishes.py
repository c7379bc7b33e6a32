"""How each finish looks when new, and which material holds it."""

from dataclasses import dataclass

from ..design import Colour, Look
from ..mesh.data import Finish

BARE_STEEL = (0.5, 0.5, 0.52)
DUST = (0.075, 0.068, 0.058)
GRIME = (0.1, 0.082, 0.06)
GLOW_COLOUR = (0.1, 0.75, 1.0)
GLOW_STRENGTH = 4.0


@dataclass(frozen=True)
class Recipe:
    colour: Colour
    roughness: float
    metallic: float
    bare: Colour  # what wear uncovers
    bare_metallic: float
    dirt: Colour
    grain: str  # a generated normal map
    grain_tile: float  # metres at size 1
    grain_slope: float
    set_tile: float  # the same two for a texture set
    set_slope: float
    mottling: float  # the share by which a set or the generated clouds may change the colour
    ageing: float = 1.0  # its share of the wear; less for narrow rings, which are all edge


def recipes(look: Look) -> dict[Finish, Recipe]:
    """Every finish but the status light's glow."""
    primer, scuffed = (0.27, 0.27, 0.275), (0.05, 0.05, 0.05)
    gunmetal, black, rubber, steel = (0.285, 0.285, 0.29), (0.045, 0.046, 0.048), (0.024,) * 3, (0.6, 0.6, 0.61)
    return {
        Finish.PAINT: Recipe(look.paint, 0.33, 0, primer, 0.7, GRIME, "peel", 0.3, 0.045, 1.7, 0.008, 0.014),
        Finish.ACCENT: Recipe(look.accent, 0.36, 0, primer, 0.7, GRIME, "peel", 0.3, 0.03, 1.7, 0.008, 0.03, 0.4),
        Finish.GUNMETAL: Recipe(gunmetal, 0.37, 1, BARE_STEEL, 1, DUST, "peel", 0.12, 0.025, 0.6, 0.012, 0.04),
        Finish.STEEL: Recipe(steel, 0.32, 1, steel, 1, GRIME, "brushed", 0.3, 0.015, 0.4, 0.01, 0.04),
        Finish.BLACK: Recipe(black, 0.42, 0, (0.3, 0.3, 0.31), 1, DUST, "peel", 0.2, 0.045, 0.7, 0.025, 0.1),
        Finish.RUBBER: Recipe(rubber, 0.55, 0, scuffed, 0, DUST, "peel", 0.1, 0.05, 0.5, 0.02, 0.1),
    }


# The first finish gives the material its colour in Solid shading.
MATERIALS = {
    "Paint": (Finish.PAINT,),
    "Accent": (Finish.ACCENT, Finish.GLOW),
    "Metal": (Finish.GUNMETAL, Finish.STEEL),
    "Dark": (Finish.BLACK, Finish.RUBBER),
}
TEXTURED = tuple(finish for finish in Finish if finish != Finish.GLOW)
