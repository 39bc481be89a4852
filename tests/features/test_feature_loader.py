import random
import re
from itertools import pairwise
from pathlib import Path

import pytest

from jheft.errors import InputError
from jheft.features.patterns import compile_pattern

ROOT = Path(__file__).parents[2]
MAP = """version = 1
[features]  # "com.shop.Tax" ]
search = ["com.shop.search.**", "!com.shop.search.util.**",
  'jar:lucene-*.jar']
"the \\u0062ill" = [
  # "com.shop.Api#checkout",
  '''com.shop.Tax''',
  \"\"\"com.shop.Api#checkout\"\"\",
]
new = "#<init>"
"""


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        "\ufeff" + MAP.replace("\n", " \r\n"),
        MAP.replace("[features]", "[ Features ]").replace("jar:", "JAR: ").replace("version = 1", 'VERSION = "1"'),
        MAP.replace('"!com', '" ! com'),
    ],
    ids=["clean", "windows", "case", "spaces"],
)
def test_patterns_become_globs_with_their_lines(load, text):
    assert [(r.feature, r.line, r.excludes, r.class_glob, r.method_glob, r.jar_glob) for r in load(text)] == [
        ("search", 3, False, "com.shop.search.**", "", ""),
        ("search", 3, True, "com.shop.search.util.**", "", ""),
        ("search", 4, False, "", "", "lucene-*.jar"),
        ("the bill", 7, False, "com.shop.Tax", "", ""),
        ("the bill", 8, False, "com.shop.Api", "checkout", ""),
        ("new", 10, False, "**", "<init>", ""),
    ]


@pytest.mark.parametrize("text", ['\nfeatures.a = "A"\nfeatures.b = "B"', '\nfeatures = {a = [\n"A"], b = "B"}'])
def test_other_ways_to_write_the_table(load, text):
    assert load(text)[1].line == 3


def test_ranks_rise_with_precision():
    patterns = [
        *("jar:a.jar", "**", "com.**", "com.shop.**", "com.*.search.**", "com.shop.search.*"),
        *("**Service", "com.shop.*Service", "com.shop.Tax", "com.shop.Tax$*", "com.shop.Tax$Rate"),
        *("#<init>", "com.shop.*#getPrice", "com.shop.Api#*", "com.shop.Api#get*", "com.shop.Api#get"),
        "A" + "$" * 497 + "#a",
    ]
    ranks = [-1, *(compile_pattern("f", pattern, 1).rank for pattern in patterns), 2**31]
    assert all(lower < higher for lower, higher in pairwise(ranks))


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("", "is empty"),
        ("!", "is empty"),
        ("com/shop/Tax.class", '"com.shop.Tax"'),
        ("com.shop.Tax.java", 'name the class: "com.shop.Tax"'),
        ("com.shop.", '"com.shop.**"'),
        ("com..shop", "dot with no name"),
        ("com.shop.***", "three stars"),
        ("com.shop Tax", "has a space"),
        ("com.A,com.B", "its own quotes"),
        ("com.\\u001b", "control or invisible"),
        ("com.A::run", "Api#checkout"),
        ("com.A#run()", "parameter list"),
        ("com.A#", "names no method"),
        ("com.A#<new>", "#<init>"),
        ("com.A#lambda$run$0", "names a lambda"),
        ("lib/h2.jar", '"jar:h2.jar"'),
        ("jar:lib/h2.jar", "has a slash"),
        ("jar:h2", '"jar:h2*.jar"'),
        pytest.param("a" * 501, "longer than 500", id="long"),
    ],
)
def test_a_bad_pattern_is_named_with_its_line(load, pattern, words):
    with pytest.raises(InputError, match=rf"^f\.toml:4: pattern .*{re.escape(words)}"):
        load(f'[features]\na = [\n"org.Good",\n"{pattern}"]')


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "no features"),
        ("\n[features]", 2, "no features"),
        ("\n[featurs]", 2, 'did you mean "features"'),
        ('\nweb = ["a.*"]', 2, "below a line that says"),
        ("colour = 1\nversion = 2", 2, "newer than this jheft"),
        ("version = true", 1, "write version = 1"),
        ("version = 1979-05-27 07:32:00.5\n[features]", 1, "write version = 1"),
        ("[features]\nversion = 1", 2, "move it above"),
        ('[[features]]\na = "A"', 1, "not a table"),
        ('[features]\na = "A"\n[Features]\nb = "B"', 3, "given twice"),
        ('[features]\na = "A"\na = "B"\n', 3, "given twice"),
        ('[features]\na =\xa0"A"', 2, "column 4 has the invisible character"),
        ("[features]\na = []", 2, "has no patterns"),
        ('[features]\na = ["!A"]', 2, "only exclusions"),
        ('[features]\na = ["A",\n1.5]', 3, "not a string"),
        ('[features]\na.b = "A"', 2, "quote a name with dots"),
        ('[features]\n"(Other)" = "A"', 2, "reserved"),
        ('[features]\n"(unassigned)" = "A"', 2, "reserved"),
        ('[features]\n"a\\nb" = "A"', 2, "control"),
        ("[features]\na = [com.shop]", 2, "straight quotes"),
        ('[features]\na = ["A" "B"]', 2, "missing comma"),
        ('[features]\na = ["A]\n', 2, "never closed"),
        pytest.param("[features]\na = " + "[" * 5000, 2, "too deeply", id="deep"),
        pytest.param("[features]\n" + "a." * 5000, 2, "too deeply", id="dotted"),
        pytest.param("[features]" + "".join(f'\nf{n} = "C{n}"' for n in range(1001)), 1002, "1,000", id="features"),
        pytest.param("[features]\na = [" + '"A",\n' * 10_001 + "]", 10_002, "10,000", id="patterns"),
    ],
)
def test_a_bad_map_is_named_with_its_line(load, text, line, words):
    with pytest.raises(InputError, match=rf"^f\.toml:{line}: .*{re.escape(words)}"):
        load(text)


def test_damage_never_gives_a_traceback(load):
    rng = random.Random(1)
    messages = []
    for _ in range(1000):
        at = rng.randrange(len(MAP))
        try:
            load(MAP[:at] + rng.choice(["", *"[]{}\"'=#!,.*\\ \n0\x01"]) + MAP[at + rng.randrange(3) :])
        except InputError as error:
            messages.append(str(error))
    assert len(messages) > 300
    assert [each for each in messages if not re.fullmatch(r"f\.toml:\d+: .+ \(.+\)", each)] == []


def test_the_manuals_example_loads(load):
    [example] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/feature-maps.md").read_text(), re.S)
    assert {rule.feature for rule in load(example)} == {"search", "billing", "admin pages"}
