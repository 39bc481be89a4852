"""Numbers and texts as they are written."""

import json
import math
import re

from jheft.amplify.isl.model import Literal, Type
from jheft.amplify.isl.syntax import Node
from jheft.textfile import quote

MAX_TEXT = 4000
_MAX_DIGITS = 100
_WHOLE = re.compile(r"(0x[0-9a-f]+|0b[01]+|[0-9]+)(l?)")
_FRACTION = re.compile(r"((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)[df]?")


def number(node: Node, sign: int = 1) -> Literal:
    """The sign is part of it, since the lowest long has no positive twin."""
    written = node.text.lower().replace("_", "")
    if len(written) <= _MAX_DIGITS:
        if whole := _WHOLE.fullmatch(written):
            return _whole(node, whole[1], sign, is_long=bool(whole[2]))
        if (fraction := _FRACTION.fullmatch(written)) and math.isfinite(value := float(fraction[1])):
            return Literal(Type.DOUBLE, repr(sign * value))
    raise node.error(f"{quote(node.text)} is not a number that Java can hold (write one like 12, 0xff or 0.5)")


def text(node: Node) -> str:
    if len(node.text) > MAX_TEXT + len('""'):
        raise node.error(f"a text may have at most {MAX_TEXT} characters (shorten it)")
    try:
        return str(json.loads(node.text, strict=False))
    except ValueError:
        raise node.error("this text has an unknown escape (remove the backslash: patterns need none)") from None


def _whole(node: Node, digits: str, sign: int, *, is_long: bool) -> Literal:
    if digits.isdigit() and digits.startswith("0") and len(digits) > 1:
        raise node.error(f"Java would read {quote(node.text)} as octal (remove the leading 0)")
    magnitude = int(digits, 0)
    for type, bits in ((Type.LONG, 64),) if is_long else ((Type.INT, 32), (Type.LONG, 64)):
        half = 2 ** (bits - 1)
        # As in Java, a bit pattern may set the sign bit.
        if -half <= sign * magnitude < half if digits.isdigit() else magnitude < 2 * half:
            return Literal(type, str((sign * magnitude + half) % (2 * half) - half))
    raise node.error(f"{quote(node.text)} does not fit a long (make it a double by adding .0)")
