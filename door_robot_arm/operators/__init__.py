"""The panel's buttons. Each reads the settings, makes one call to the API, and reports."""

from . import arms, checking, hoists, obstacles, output, surfaces

CLASSES = tuple(each for module in (arms, checking, hoists, obstacles, output, surfaces) for each in module.CLASSES)
