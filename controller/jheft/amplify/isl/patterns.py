"""Checks a Context's patterns. The agent matches them."""

import re
import unicodedata
from fnmatch import fnmatchcase

from jheft.amplify.isl.literals import MAX_TEXT
from jheft.amplify.isl.syntax import Node
from jheft.textfile import quote

_EXAMPLES = {"type": "com.shop.*", "sequence": "*, com.shop.Api.checkout, *", "methods": "com.shop.Tax.rate*"}


def normalised(key: str, values: list[Node]) -> str:
    """The patterns of one setting, parted by commas and without spaces."""
    patterns: list[str] = []
    for value in values:
        for written in value.text.split(","):
            pattern = re.sub(r"\*+", "*", written.strip())
            if problem := _problem(key, pattern):
                raise value.error(f"pattern {quote(written.strip())} {problem}")
            if pattern != "*" or patterns[-1:] != ["*"]:
                patterns.append(pattern)
    joined = ",".join(patterns)
    if len(joined) > MAX_TEXT:
        raise values[0].error(f"these patterns have over {MAX_TEXT} characters (shorten them with *)")
    return joined


def covers_every_class(types: str) -> bool:
    """A type pattern also takes in subtypes, so "java.*" matches whatever extends java.lang.Object."""
    return any("[" not in pattern and fnmatchcase("java.lang.Object", pattern) for pattern in types.split(","))


def _problem(key: str, pattern: str) -> str | None:
    example = f'write it like "{_EXAMPLES[key]}"'
    if not pattern:
        return f"is empty (remove the spare comma, or {example})"
    if "/" in pattern or "#" in pattern or "::" in pattern:
        return f"is not parted by dots (did you mean {quote(re.sub(r'/|#|::', '.', pattern))}?)"
    if "(" in pattern:
        return "has a parameter list (remove it: a name covers all its overloads)"
    name = re.sub(r"(\[])+$" if key == "type" else r"(?<=\.)<(cl)?init>$", "$", pattern)
    for char in re.findall(r"[^\w.*$-]", name):  # Kotlin's compiler puts hyphens in names
        # Java names may also hold combining marks and currency signs.
        if unicodedata.category(char) not in ("Mn", "Mc", "Sc"):
            return f"has a {quote(char)} (use Java names, * as the wildcard, and commas between patterns)"
    if "" in pattern.split("."):
        return f"has a dot with no name beside it ({example})"
    if key != "type" and "." not in pattern and "*" not in pattern:
        return f"names no class (did you mean {quote('*.' + pattern)}?)"
    if key == "methods" and "<" in pattern:
        return "names a constructor or initialiser, which raises no on_call (handle on_alloc)"
    return None
