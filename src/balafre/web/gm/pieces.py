"""A blow changes little of the GM's screen, so a refresh leaves out the pieces that it already has.

Templates put `<!--[-->` and `<!--]-->` around an element that has an id, never one within another. It then
carries a checksum, which the screen sends back; while that still holds, only an empty shell is sent.
"""

import re
from collections.abc import Container
from zlib import crc32

_OPENING = re.compile(r'\s*<(\w+) id="([^"]+)"')


def without_known(html: str, known: Container[str]) -> str:
    first, *others = html.split("<!--[-->")
    parts = [first]
    for each in others:
        piece, _, rest = each.partition("<!--]-->")
        opening = _OPENING.match(piece)
        assert opening, piece
        if (checksum := f"{crc32(piece.encode()):x}") in known:
            parts += [f'<{opening[1]} id="{opening[2]}" data-unchanged></{opening[1]}>', rest]
        else:
            parts += [opening[0], f' data-checksum="{checksum}"', piece[opening.end() :], rest]
    return "".join(parts)
