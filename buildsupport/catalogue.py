"""Reads Gradle's version catalogue, so that the Maven route uses the same versions."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from buildsupport.layout import ROOT
from buildsupport.process import BuildError

CATALOGUE = ROOT / "gradle/libs.versions.toml"


class Library(NamedTuple):
    group: str
    name: str
    version: str

    def __str__(self) -> str:
        return ":".join(self)


def libraries_of(bundle: str, catalogue: Path = CATALOGUE) -> list[Library]:
    try:
        tables = tomllib.loads(catalogue.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise BuildError(f"{catalogue}: {error}") from error
    bundles = tables.get("bundles", {})
    if bundle not in bundles:
        raise BuildError(f'{catalogue}: no bundle "{bundle}" (there are: {", ".join(sorted(bundles))})')
    libraries = []
    for alias in bundles[bundle]:
        try:
            libraries.append(_library(tables["libraries"][alias], tables.get("versions", {})))
        except (KeyError, ValueError) as error:
            raise BuildError(
                f'{catalogue}: bundle "{bundle}" needs a line {alias} = "group:name:version" under [libraries]'
            ) from error
    return libraries


def _library(entry: str | dict[str, Any], versions: dict[str, str]) -> Library:
    if not isinstance(entry, str):
        module = entry.get("module") or f"{entry['group']}:{entry['name']}"
        version = entry["version"]
        entry = f"{module}:{version if isinstance(version, str) else versions[version['ref']]}"
    group, name, version = entry.split(":")
    return Library(group, name, version)
