"""Fetches jars through Maven or Gradle, so that the user's mirrors, proxies and credentials apply."""

import shutil
from pathlib import Path

from buildsupport.catalogue import Library, libraries_of
from buildsupport.incremental import fingerprint, locked, scratch_folder
from buildsupport.layout import BUILD
from buildsupport.process import BuildError, announce, run
from buildsupport.toolchain import gradle_problem

_CACHE = BUILD / "dependencies"
_COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


def fetch(bundle: str) -> list[Path]:
    """The jars of a bundle in the version catalogue, with their transitive dependencies."""
    libraries = libraries_of(bundle)
    folder = _CACHE / f"{bundle}-{fingerprint(map(str, libraries))}"
    with locked(_CACHE, bundle):
        if not folder.exists():
            with scratch_folder(_CACHE) as project:
                _download(libraries, project)
                (project / "jars").rename(folder)
    return sorted(folder.glob("*.jar"))


def _download(libraries: list[Library], project: Path) -> None:
    names = ", ".join(library.name for library in libraries)
    if shutil.which("mvn"):
        announce(f"fetching {names} with Maven")
        _download_with_maven(libraries, project)
    elif shutil.which("gradle"):
        if problem := gradle_problem():
            raise BuildError(f"{problem}: install Maven (Debian: maven), or Gradle 7.3 or later")
        announce(f"fetching {names} with Gradle")
        _download_with_gradle(libraries, project)
    else:
        raise BuildError(f"cannot fetch {names}: install Maven (Debian: maven) or Gradle, and put it on PATH")


def _download_with_maven(libraries: list[Library], project: Path) -> None:
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
        for group, name, version in libraries
    )
    (project / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>jheft</groupId><artifactId>fetch</artifactId>"
        f"<version>0</version><packaging>pom</packaging><dependencies>{dependencies}</dependencies></project>"
    )
    run("mvn", "--batch-mode", "--quiet", _COPY_GOAL, "-DincludeScope=runtime", "-DoutputDirectory=jars", cwd=project)


def _download_with_gradle(libraries: list[Library], project: Path) -> None:
    # The script is the same for every bundle, so Gradle compiles it once.
    (project / "settings.gradle").write_text("rootProject.name = 'fetch'\n")
    (project / "libraries.txt").write_text("\n".join(map(str, libraries)))
    (project / "build.gradle").write_text(
        "plugins { id 'java' }\n"
        "repositories { mavenCentral() }\n"
        "file('libraries.txt').readLines().each { dependencies.add('runtimeOnly', it) }\n"
        "tasks.register('fetch', Sync) { from configurations.runtimeClasspath; into 'jars' }\n"
    )
    run("gradle", "--no-daemon", "--quiet", "fetch", cwd=project)
