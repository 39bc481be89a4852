"""`jheft jar`."""

import click

from jheft.bundled import bundled


@click.command("jar")
@click.option("--junit", is_flag=True, help="Print the path of the JUnit extension's jar instead.")
@click.option("--install", is_flag=True, help="Install the JUnit extension in your local Maven repository.")
def command(junit: bool, install: bool) -> None:
    """Print the path of the agent's jar, or install the JUnit extension."""
    if not install:
        click.echo(bundled("jheft-junit.jar" if junit else "jheft.jar"))
        return
    from importlib.metadata import version

    from jheft.jvm.maven import Artifact, install_locally

    extension = Artifact("jheft", "jheft-junit", version("jheft"))
    install_locally(extension, bundled("jheft-junit.jar"))
    click.echo(f"Installed {extension} for Maven, and for Gradle's mavenLocal(). Add it to your test dependencies.")
