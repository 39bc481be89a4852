"""Runs many programs under one `jheft amplify`, which judges each JVM alone."""

import shlex
from pathlib import Path

from support import jvms

_SEVERAL_AT_A_TIME = ("xargs", "--arg-file=programs", "--delimiter=\\n", "--max-args=1", "--max-procs=3", "sh", "-c")


class Batch:
    """`commands` maps a name to a command. Each runs in a folder of that name, which is how its JVM is known."""

    def __init__(self, folder, commands, *options):
        self._folder = folder
        for name in commands:
            (folder / name).mkdir()
        lines = [f"cd {shlex.quote(name)} && exec {shlex.join(command)} >out\n" for name, command in commands.items()]
        (folder / "programs").write_text("".join(lines))
        self.finished = jvms.jheft(folder, "amplify", "-o", "run.json", *options, "--", *_SEVERAL_AT_A_TIME)
        assert self.finished.run, self.finished.err

    def jvm(self, name):
        found = [jvm for jvm in self.finished.run["jvms"] if Path(jvm["cwd"]).name == name]
        assert len(found) == 1, self.finished.err
        return found[0]

    def output(self, name):
        return (self._folder / name / "out").read_text()
