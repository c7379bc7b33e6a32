"""Downloads texture sets from Poly Haven. Only the user's request leads here."""

import hashlib
import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import bpy

from ..design import require_choice
from ..errors import BadInput, Refusal
from ..progress import Progress, Steps, nth, within
from ..scene.files import staged_folder

API = "https://api.polyhaven.com"
USER_AGENT = "DoorRobotArm (Blender extension)"
DEFAULT_IDS = ("blue_metal_plate",)
RESOLUTIONS = ("1k", "2k", "4k")
TIMEOUT = 15.0  # seconds of silence
PAUSES = (0.5, 2.0)  # seconds before each retry
MOST_BYTES = 200_000_000
MOST_LISTING_BYTES = 2_000_000
# For each map that we use, Poly Haven's names for it, best first, with the suffix that we save it under.
_MAPS = ({"Diffuse": "diff"}, {"nor_gl": "nor_gl", "nor_dx": "nor_dx"}, {"arm": "arm", "Rough": "rough"})


@dataclass(frozen=True)
class Offer:
    name: str  # made by us, so that the server can't choose where a file goes
    url: str
    md5: str
    size: int


def _md5(data: bytes) -> str:
    return hashlib.md5(data, usedforsecurity=False).hexdigest()


def _fetch(url: str, what: str, most: int, md5: str | None = None) -> Steps[bytes]:
    for pause in (0, *PAUSES):
        yield Progress(f"Getting {what} from Poly Haven", 0)
        time.sleep(pause)
        data = bytearray()
        try:
            with urlopen(Request(url, headers={"User-Agent": USER_AGENT}), timeout=TIMEOUT) as reply:
                while len(data) <= most and (chunk := reply.read1(1 << 20)):
                    data += chunk
                    yield Progress(f"Getting {what} from Poly Haven", min(1, len(data) / most))
                if len(data) <= most and not reply.length and md5 in (None, _md5(bytes(data))):
                    return bytes(data)
            cause = "it arrived damaged"
        except HTTPError as error:
            error.close()
            if error.code in (400, 404):
                raise BadInput(f"Poly Haven does not have {what}.") from None
            cause = f"the server answered {error.code}"
            if error.code < 500 and error.code != 429:
                break
        except (OSError, HTTPException) as error:
            cause = str(getattr(error, "reason", error))
    raise Refusal(f"Couldn't get {what} from Poly Haven: {cause}. Check the connection and try again.")


def _offers(asset: str, resolution: str, listing: bytes, scheme: str) -> list[Offer]:
    found = []
    try:
        maps = json.loads(listing)
        for names in _MAPS:
            choices = ((maps.get(name, {}).get(resolution, {}), suffix) for name, suffix in names.items())
            files = (
                Offer(f"{asset}_{suffix}_{resolution}.{kind}", file["url"], file["md5"].lower(), int(file["size"]))
                for formats, suffix in choices
                for kind in ("jpg", "png")
                if (file := formats.get(kind))
            )
            found += list(files)[:1]
        sound = all(urlsplit(offer.url).scheme == scheme and 0 < offer.size <= MOST_BYTES for offer in found)
    except (ValueError, TypeError, KeyError, AttributeError):
        sound = False
    if not sound:
        raise Refusal(f"Poly Haven's answer about {asset!r} is not a list of files that we can use.")
    if not found:
        raise BadInput(f"Poly Haven's {asset!r} has no texture maps at {resolution}.")
    return found


def _set_steps(folder: Path, asset: str, resolution: str, api: str) -> Steps[None]:
    listing = yield from within(_fetch(f"{api}/files/{asset}", repr(asset), MOST_LISTING_BYTES), 0, 0)
    offers = _offers(asset, resolution, listing, urlsplit(api).scheme)
    with staged_folder(folder / asset, f"poly-haven-{resolution}") as stage:
        for number, offer in enumerate(offers):
            cached = folder / asset / offer.name
            data = cached.read_bytes() if cached.is_file() else b""
            if _md5(data) != offer.md5:
                steps = _fetch(offer.url, offer.name, offer.size, offer.md5)
                data = yield from nth(steps, number, len(offers))
            (stage / offer.name).write_bytes(data)


def download_steps(
    folder: Path, ids: Sequence[str] = DEFAULT_IDS, resolution: str = "1k", api: str = API
) -> Steps[Path]:
    """Puts each set, whole or not at all, in a folder of its own. Files that are there and sound are kept."""
    require_choice("resolution", resolution, RESOLUTIONS)
    for asset in ids:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,50}", asset):
            raise BadInput(f"{asset!r} is not a Poly Haven id. An id looks like {DEFAULT_IDS[0]!r}.")
    if not bpy.app.online_access:
        raise BadInput("Blender is offline. Turn on Preferences > System > Network > Allow Online Access.")
    for number, asset in enumerate(ids):
        yield from nth(_set_steps(folder, asset, resolution, api), number, len(ids))
    return folder
