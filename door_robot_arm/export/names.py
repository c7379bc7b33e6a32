"""Names for files and nodes. Engines give some words a meaning wherever they stand in a name."""

import re

from ..scene.files import safe_name

_ENGINE_WORDS = re.compile(r"UCX|UBX|USP|UCP|MCDCX|SOCKET|LOD")


def plain_name(text: str, taken: list[str]) -> str:
    """A safe name unlike those taken, which it joins. In lower case the engines' words mean nothing."""
    name = _ENGINE_WORDS.sub(lambda word: word[0].lower(), safe_name(text, taken))
    taken.append(name)
    return name
