"""The hoist's joints from intersecting circles: a second solution that shares nothing with the product's."""

import numpy as np


def circles_meet(a, a_radius, b, b_radius):
    """Both meeting points, as complex numbers x + iz: first the one to the left of the way from a to b."""
    apart = abs(b - a)
    along = (a_radius**2 - b_radius**2 + apart**2) / (2 * apart)
    aside = np.sqrt(max(a_radius**2 - along**2, 0))
    return [a + (b - a) / apart * complex(along, side * aside) for side in (1, -1)]


def joints(size, lowered, reach):
    """Shoulder, elbow and wrist, as rows of x, y, z in the boom's space."""
    pivot, rest = complex(size.pivot_out, size.pivot_up), complex(size.shoulder_out, size.shoulder_up)
    wrist = rest - complex(reach * min(lowered / size.board, 1) ** 2, lowered)
    shoulder, length = rest, abs(rest - pivot)
    if lowered > size.board:
        span = min(max(np.hypot(reach, size.board), abs(wrist - pivot) - length + 0.05), 1.98 * size.link)
        shoulder = circles_meet(pivot, length, wrist, span)[0]
    elbow = circles_meet(shoulder, size.link, wrist, size.link)[1] if lowered else rest - size.link
    return np.array([(point.real, 0, point.imag) for point in (shoulder, elbow, wrist)])
