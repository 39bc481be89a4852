"""Sizes and times as people write and read them."""


def format_size(size: float) -> str:
    """Binary units, as in -Xmx: 1 MB is 1024 kB."""
    for unit, scale in (("GB", 2**30), ("MB", 2**20), ("kB", 2**10)):
        if abs(size) >= scale:
            value = size / scale
            return f"{value:.1f} {unit}" if abs(value) < 9.95 else f"{value:.0f} {unit}"
    return f"{size:.0f} B"
