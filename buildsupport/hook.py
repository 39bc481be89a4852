"""Hatchling's way into the build, for wheels and editable installs."""

import platform
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]  # its parameters differ between Hatchling's releases
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)  # Hatchling loads this file by its path, outside its package
        from buildsupport import bundle, layout, process, toolchain

        try:
            toolchain.require_tools()
            built = bundle.build()
        except process.BuildError as error:
            sys.exit(f"error: {error}")
        # The library is loaded by the JVM and not by Python, so it suits every Python but only one platform.
        build_data["tag"] = f"py3-none-linux_{platform.machine()}"
        build_data["pure_python"] = False
        if version != "editable":
            for path in built:
                build_data["force_include"][str(path)] = f"jheft/_bundled/{path.relative_to(layout.BUNDLED)}"
