"""The `render` verb, and the preview that `make` writes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ..kinematics.frames import Array
from ..progress import Progress, Steps, within
from ..scene.files import safe_name, staged_folder
from ..scene.mechanism import Mechanism
from ..surfaces import pixels
from ..surfaces.bake import families
from ..surfaces.quality import Quality
from .on_site import opening_frames, site
from .sheets import clip, contact_sheet, side_by_side, stacked
from .views import VIEWS, studio_picture, views_of

OVERVIEW_ASPECTS = (16 / 9, 3.0)
MOST_ARMS = 4  # in one picture of the scene
STROKE, PAUSE = 1800, 700  # milliseconds of a clip: the door opening, and each end


def _at_work(mechanisms: Sequence[Mechanism]) -> list[Mechanism]:
    return [mechanism for mechanism in mechanisms if mechanism.door][:MOST_ARMS]


def site_picture(arms: Sequence[Mechanism], frame: int, width: int, samples: int) -> Array:
    """An overview, and under it each arm from a camera of its own, since walls often part them."""
    close_ups = []
    for arm in arms:
        with site([arm], [frame], samples, (4 / 3 if len(arms) > 1 else 16 / 9,)) as place:
            close_ups.append(place.picture(frame, width // min(len(arms), 2)))
    with site(arms, opening_frames(arms[0]), samples, OVERVIEW_ASPECTS, overview=True) as place:
        return stacked([place.picture(frame, width), side_by_side(close_ups)])


def clip_steps(arms: Sequence[Mechanism], count: int, width: int, samples: int, overview: bool = True) -> Steps[bytes]:
    """The doors open; the same pictures backward close them, so that the clip loops."""
    stops = opening_frames(arms[0])
    frames = np.unique(np.linspace(stops[0], stops[-1], count).round().astype(int)).tolist()
    pictures = []
    with site(arms, stops, samples, OVERVIEW_ASPECTS if overview else (16 / 9,), overview) as place:
        for number, frame in enumerate(frames):
            yield Progress(f"Rendering the clip, frame {frame}", number / len(frames))
            pictures.append(pixels.as_bytes(place.picture(frame, width)))
    times = [PAUSE, *(STROKE * np.diff(frames)[1:] // max(frames[-1] - frames[0], 1)).tolist(), PAUSE][: len(frames)]
    return clip(pictures + pictures[-2:0:-1], times + times[-2:0:-1])


def render_steps(mechanisms: Sequence[Mechanism], out: Path, quality: str = "final") -> Steps[list[Path]]:
    """Writes in `renders` under `out`: each design's studio views, the arms at work, a contact sheet and a clip."""
    settings = Quality.named(quality)
    width, samples, arms = settings.picture_width, settings.render_samples, _at_work(mechanisms)
    jobs: dict[str, Callable[[], Array]] = {}
    designs = [family[0] for family in families(mechanisms)]
    for design in designs:
        for name, view in views_of(design).items():
            title = safe_name(f"{safe_name(design.name)[:24]}_{name}" if len(designs) > 1 else name, jobs)
            jobs[title] = partial(studio_picture, design, view, width if view.aspect > 1 else width * 3 // 4, samples)
    for frame in opening_frames(arms[0]) if arms else ():
        jobs[f"frame_{frame}"] = partial(site_picture, arms, frame, width, samples)

    with staged_folder(out, "renders") as stage:
        (folder := stage / "renders").mkdir()
        stills, pictures = 0.7 if arms else 1, {}
        for number, (name, job) in enumerate(jobs.items()):
            yield Progress(f"Rendering {name}", stills * number / len(jobs))
            pictures[name] = pixels.as_bytes(job())
        for name, picture in (pictures | {"contact_sheet": contact_sheet(pictures, 2 * width)}).items():
            (folder / f"{name}.jpg").write_bytes(pixels.encode(picture, "JPEG"))
        if arms:
            steps = clip_steps(arms, settings.clip_frames, width * 3 // 4, max(samples // 4, 4))
            (folder / "clip.webp").write_bytes((yield from within(steps, stills, 1)))
        return [out / "renders" / path.name for path in sorted(folder.iterdir())]


def preview_steps(mechanisms: Sequence[Mechanism], path: Path, quality: str = "draft") -> Steps[Path]:
    """One JPEG: the arms with their doors half open, or the first mechanism in the studio if none has a door."""
    settings = Quality.named(quality)
    yield Progress("Rendering the preview", 0)
    if arms := _at_work(mechanisms):
        frame = sum(opening_frames(arms[0], 2)) // 2
        picture = site_picture(arms, frame, settings.picture_width, settings.preview_samples)
    else:
        picture = studio_picture(mechanisms[0], VIEWS["right"], settings.picture_width, settings.preview_samples)
    path.write_bytes(pixels.encode(picture, "JPEG"))
    return path
