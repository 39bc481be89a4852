"""The options that say what runs inside the JVMs, for `jheft amplify` and `jheft jvm-args`."""

from collections.abc import Sequence

import click

from jheft.cli.lists import list_option
from jheft.jvm.setup import Amplifiers

with_option = list_option(
    "--with", "names", metavar="NAME|FILE.isl", help="leak, underused, overpopulated (the default is all), or your own."
)
count_accesses_option = click.option(
    "--count-accesses", is_flag=True, help="Count every read and write, for the report. This is slower."
)


def compiled(names: Sequence[str], count_accesses: bool, own_packages: Sequence[str]) -> Amplifiers:
    from jheft.amplify.isl.compiler import SHIPPED, compile_amplifiers  # `jheft --help` imports every command

    amplifiers = compile_amplifiers(names or SHIPPED)
    class_files = {each.class_name: each.class_file for each in amplifiers}
    return Amplifiers([each.name for each in amplifiers], class_files, count_accesses, own_packages)
