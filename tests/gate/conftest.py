import subprocess
from pathlib import Path

import pytest

from support import jvms

SOURCE = Path(__file__).parents[2] / "examples/pytest-fixture/src/shop/Checkout.java"


@pytest.fixture(scope="session")
def checkout(any_jdk, tmp_path_factory):
    """The command of a healthy program, which the argument "leaky" makes leak at shop.Checkout.open."""
    classes = tmp_path_factory.mktemp("checkout")
    subprocess.run([any_jdk.tool("javac"), "-Xlint:all", "-Werror", "-d", classes, SOURCE], check=True)
    return jvms.java(any_jdk, str(classes), "shop.Checkout")
