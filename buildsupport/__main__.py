"""python -m buildsupport: the steps behind the Makefile."""

import argparse
import sys
from collections.abc import Callable, Mapping

from buildsupport import bundle, javachecks, native
from buildsupport.process import BuildError
from buildsupport.toolchain import require_tools

_STEPS: dict[str, Mapping[str, Callable[[], object]]] = {
    "build": bundle.PARTS,
    "lint": {"checkstyle": javachecks.checkstyle, "java": javachecks.lint, "native": native.lint},
    "test": {"java": javachecks.test, "native": native.test},
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m buildsupport")
    commands = parser.add_subparsers(dest="command", required=True)
    for command, steps in _STEPS.items():
        commands.add_parser(command).add_argument("parts", nargs="*", help=f"any of {', '.join(steps)}; default: all")
    arguments = parser.parse_args()
    steps = _STEPS[arguments.command]
    parts = arguments.parts or list(steps)
    if unknown := [part for part in parts if part not in steps]:
        parser.error(f'unknown part "{unknown[0]}" (there are: {", ".join(steps)})')
    try:
        require_tools()
        if arguments.command == "build":
            bundle.build(parts)
        else:
            for part in parts:
                steps[part]()
    except BuildError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
