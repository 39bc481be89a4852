"""The <matrix> element."""

from itertools import pairwise

from jheft.policy.document import Element, Value
from jheft.policy.model import Matrix
from jheft.policy.values import read_number, read_share, refuse
from jheft.textfile import quote

MAX_COLUMNS = 100
SMALLEST_FACTOR, LARGEST_FACTOR = 0.1, 10.0


def read_matrix(matrix: Element) -> Matrix:
    header = matrix.attributes["live-ratios"]
    columns = [Value("live ratio", word, header.place) for word in header.text.split()]
    if not 2 <= len(columns) <= MAX_COLUMNS:
        raise refuse(header, f'needs 2 to {MAX_COLUMNS} shares (separate them with spaces, like "0% 50% 100%")')
    if len(matrix.children) < 2:
        raise matrix.place.error('<matrix> needs at least 2 rows (give <row gc-share="0%"> and <row gc-share="100%">)')
    return Matrix(
        live_ratios=_read_axis(columns),
        gc_shares=_read_axis([row.attributes["gc-share"] for row in matrix.children]),
        factors=tuple(_read_row(row, len(columns)) for row in matrix.children),
    )


def _read_axis(values: list[Value]) -> tuple[float, ...]:
    shares = tuple(read_share(value) for value in values)
    for before, value in pairwise(values):
        if read_share(value) <= read_share(before):
            raise refuse(value, f"follows {quote(before.text)} (put them in rising order, each once)")
    if shares[0] != 0:
        raise refuse(values[0], "is the first of its axis (start at 0%, so that every case is covered)")
    if shares[-1] != 1:
        raise refuse(values[-1], "is the last of its axis (end at 100%, so that every case is covered)")
    return shares


def _read_row(row: Element, columns: int) -> tuple[float, ...]:
    words = row.text.split()
    if len(words) != columns:
        raise row.place.error(
            f"there are {columns} live ratios, but this row has {len(words)} (give one factor for each, between spaces)"
        )
    return tuple(read_number(Value("factor", word, row.place), SMALLEST_FACTOR, LARGEST_FACTOR) for word in words)
