"""Industrial robot arms that move animated doors. Scripts start from `door_robot_arm.api`."""


def register() -> None:
    from . import addon  # only here, so that the layers without bpy import without it

    addon.register()


def unregister() -> None:
    from . import addon

    addon.unregister()
