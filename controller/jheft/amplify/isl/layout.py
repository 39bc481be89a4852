"""How many bytes are kept, and where: an object's instance fields in their order, then its own history."""

from jheft.amplify.isl.model import BYTES, History, Tracked, Type


def packed_bytes(history: History) -> int | None:
    """Booleans that fit a byte, an int or a long are packed there, below one set bit that marks how many there are."""
    if history.element != Type.BOOLEAN:
        return None
    return next((width for width in (1, 4, 8) if history.size < 8 * width), None)


def counter_bytes(history: History) -> int:
    """Any other history is a ring, after a counter that runs up to twice its size."""
    return 1 if 2 * history.size <= 256 else 4


def history_bytes(history: History) -> int:
    return packed_bytes(history) or counter_bytes(history) + history.size * BYTES[history.element]


def field_bytes(tracked: Tracked) -> int:
    return sum(BYTES[field.type] for field in tracked.fields.values())


def shared_bytes(tracked: Tracked) -> int:
    partition = tracked.partition
    return history_bytes(partition.history) if partition and partition.kind != "all" else 0


def state_bytes(tracked: Tracked) -> int:
    partition = tracked.partition
    return field_bytes(tracked) + (history_bytes(partition.history) if partition and partition.kind == "all" else 0)
