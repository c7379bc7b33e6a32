"""The sidebar's Door Arm tab: one panel for each step of the work, in order."""

from . import arm, checking, export, fit, hoist, surfaces

CLASSES = tuple(each for module in (fit, arm, checking, surfaces, export, hoist) for each in module.CLASSES)
