"""Other people's text, made safe to show."""

import unicodedata

from jheft.record.encoding import spell_out_surrogates

_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji are spelled with these
_UNSHOWN = {"Cc", "Cf", "Zl", "Zp"}


def printable(text: str) -> str:
    """Spell out whatever could steer a terminal or reorder a line: escapes, line breaks, direction marks.

    Rich markup is left alone, so hand the result to Rich as a `Text`, or with `markup=False`.
    """
    if text.isprintable():
        return text
    return "".join(map(_shown, spell_out_surrogates(text)))


def _shown(character: str) -> str:
    if unicodedata.category(character) in _UNSHOWN and character not in _JOINERS:
        return character.encode("unicode_escape").decode()
    return character
