"""The packages whose findings count."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from jheft.errors import InputError
from jheft.record.model import Finding
from jheft.textfile import quote

_PACKAGE = re.compile(r"[\w$]+(\.[\w$]+)*")
_WILD_ENDING = re.compile(r"\.\*{0,2}$")


@dataclass(frozen=True)
class Scope:
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def leaves_out(self, finding: Finding) -> bool:
        names = (
            finding.holder.removeprefix("thread-local ").removeprefix("local "),
            finding.object_class,
            finding.site,
        )
        return _any_within(names, self.exclude) or (bool(self.include) and not _any_within(names, self.include))


def parse_packages(option: str, written: Iterable[str]) -> tuple[str, ...]:
    packages = []
    for text in written:
        package = _WILD_ENDING.sub("", text)
        if not _PACKAGE.fullmatch(package):
            raise InputError(f'{option}: {quote(text)} is not a package (write it like "com.shop", with no wildcards)')
        packages.append(package)
    return tuple(dict.fromkeys(packages))


def _any_within(names: tuple[str, ...], packages: tuple[str, ...]) -> bool:
    """Whole names only: com.shop does not take in com.shopping."""
    return any(
        name.startswith(package) and name[len(package) :][:1] in ("", ".", "$", "[", ":")
        for package in packages
        for name in names
    )
