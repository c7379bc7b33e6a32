"""The custom properties that mark our data. With the root's record they are the stored format."""

FORMAT_VERSION = 1

# On a mechanism's root.
KIND = "dra_kind"  # "arm" or "hoist"
FORMAT = "dra_format"
RECORD = "dra_record"  # JSON: the settings that it was made with
DESIGN = "dra_design"  # equal on mechanisms that share meshes, materials and bakes
DOOR = "dra_door"  # the object that a fitted arm moves
DOOR_BONE = "dra_door_bone"
RAIL = "dra_rail"  # the user's rail; absent where we built one

# The root's controls, which work without the add-on. Each joint has a slider under its own name.
VERSION = "version"  # an index into design.VERSIONS
MODE = "mode"
FOLLOW, MANUAL, REST = range(3)

# On every object of a mechanism, the root included, and on its collections.
OWNER = "dra_owner"  # the root
KEY = "dra_key"  # unique in the mechanism; a hull or LOD has its part's key

# On mesh objects.
PART = "dra_part"
ONLY_IN = "dra_version"  # "A" or "B"
NEIGHBOURS = "dra_neighbours"  # keys of the parts that it runs close to by design, joined by spaces
LEVEL = "dra_level"  # a LOD's level, or a hull's number

# On objects and pose bones that move.
AXIS = "dra_axis"
MOTION = "dra_motion"  # "turn" or "slide"
RANGE = "dra_range"  # radians or metres
HOME = "dra_home"  # its location at rest

# On meshes.
FINISH = "dra_finish"  # an integer face attribute: mesh.data.Finish
TILING_UV = "UVMap"
MASK_UV = "MaskUV"

# On any other block that we made: such a block is removed once nothing uses it.
OURS = "dra_ours"
# On copies of the user's objects that travel with a standalone arm: the original's name.
CONTEXT = "dra_context"

# What a library override may hold its own value of: the pointers, and the one control that a level would set.
OVERRIDABLE = (OWNER, DOOR, RAIL, VERSION)
