import itertools
import json
import random
import re

import pytest

from jheft.errors import InputError
from jheft.features.cover import covers, glob_covers
from jheft.features.model import FeatureMap
from jheft.features.patterns import compile_pattern
from jheft.features.ties import check_ties


def toml(**features):
    return "[features]\n" + "".join(f"{name} = {json.dumps(patterns)}\n" for name, patterns in features.items())


def random_glob(rng, characters):
    return re.sub(r"\*{3,}", "**", "".join(rng.choices(characters, k=rng.randint(1, 5))))


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("com.shop.**", "com.shop.*"),
        ("jar:lucene-*.jar", "jar:lucene-core-*.jar"),
        ("jar:*", "jar:h2.jar"),
        ("com.**.search.*", "com.*.search.*"),
        ("com.shop.*Tax*", "com.shop.Tax*"),
        ("com.Api#*get*", "com.Api#get*"),
    ],
)
def test_a_tie_names_the_exclusion_that_settles_it(load, wide, narrow):
    for text in (toml(a=wide, b=narrow), toml(b=narrow, a=wide)):
        with pytest.raises(InputError, match=r"^f\.toml:3: .* on line 2 " + re.escape(f'(add "!{narrow}" to "a")')):
            load(text)
    assert len(load(toml(a=[wide, "!" + narrow], b=narrow))) == 3


@pytest.mark.parametrize("pattern", ["com.shop.*", "com.shop.Tax", "com.Api#get", "jar:h2.jar"])
def test_one_pattern_in_two_features_is_a_tie(load, pattern):
    with pytest.raises(InputError, match="remove one of them"):
        load(toml(a=pattern, b=pattern))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (["com.shop.**"], ["com.shop.search.**"]),
        (["com.shop.**"], ["com.bank.**"]),
        (["com.shop.**", "com.shop.*", "com.shop.*"], ["com.shop.Tax"]),
        (["jar:lucene-*.jar", "!jar:*-core-*"], ["jar:lucene-core-*.jar"]),
        (["com.Api$In#*get*", "!com.Api"], ["com.Api$In#get*"]),
    ],
)
def test_what_is_no_tie(load, a, b):
    assert len(load(toml(a=a, b=b))) == len(a + b)


@pytest.mark.parametrize("exclusion", ["!com.shop.Tax", "!com.shop.*#get", "!jar:shop.jar", "!com.shop.util.*"])
def test_a_partial_exclusion_settles_nothing(load, exclusion):
    with pytest.raises(InputError, match="ties with"):
        load(toml(a=["com.shop.**", exclusion], b="com.shop.*"))


def test_covering_agrees_with_regular_expressions():
    rng = random.Random(1)
    names = ["".join(name) for length in range(6) for name in itertools.product("ab.", repeat=length)]
    matched = {}
    for glob in (random_glob(rng, "ab.**") for _ in range(100)):
        regex = re.escape(glob).replace(r"\*\*", ".*").replace(r"\*", "[^.]*")
        matched[glob] = {name for name in names if re.fullmatch(regex, name)}
        assert {name for name in names if glob_covers(glob, name)} == matched[glob]
    for wide, narrow in itertools.product(matched, repeat=2):
        assert not glob_covers(wide, narrow) or matched[narrow] <= matched[wide]


@pytest.mark.parametrize("form", ["jar:{}.jar", "com.{}", "A#{}"])
def test_the_shortcuts_miss_no_tie(form):
    rng = random.Random(1)
    outcomes = set()
    for _ in range(1500):
        globs = [random_glob(rng, "aab*").replace("**", "*") for _ in "ab"]
        a, b = (compile_pattern(name, form.format(glob), 1) for name, glob in zip("ab", globs, strict=True))
        try:
            check_ties(FeatureMap("f", (a, b)))
            refused = False
        except InputError:
            refused = True
        assert refused == (a.rank == b.rank and (covers(a, b) or covers(b, a))), globs
        outcomes.add(refused)
    assert outcomes == {True, False}


@pytest.mark.parametrize("form", ["com.shop.p{}.**", "jar:lib-{}-*.jar", "com.*.C{}#get*"])
def test_a_map_at_the_limits_loads(load, form):
    features = {f"f{n}": [form.format(n * 10 + k) for k in range(10)] for n in range(1000)}
    assert len(load(toml(**features))) == 10_000
