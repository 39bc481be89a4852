"""One written pattern as a `Rule`: its globs, and its rank among the others."""

import re
import unicodedata

from jheft.features.model import Rule
from jheft.textfile import quote

MAX_PATTERN_LENGTH = 500

_JAR_RANK = 0
_PACKAGE, _CLASS = 1, 2
_JAR_PREFIX = re.compile(r"jar\s*:\s*", re.I)
_ARCHIVE_ENDINGS = (".jar", ".war", ".zip")


def compile_pattern(feature: str, written: str, line: int) -> Rule:
    """The ValueError gives cause and remedy; the caller adds the place."""
    pattern = written.strip()
    excludes = pattern.startswith("!")
    body = pattern.removeprefix("!").lstrip()
    try:
        _check_text(body)
        if prefix := _JAR_PREFIX.match(body):
            return Rule(feature, pattern, line, excludes, _JAR_RANK, jar_glob=_jar_glob(body[prefix.end() :]))
        classes, has_method, method = body.partition("#")
        if classes:
            _check_classes(classes)
        if has_method:
            _check_method(method)
    except ValueError as error:
        raise ValueError(f"pattern {quote(pattern)} {error}") from None
    classes = classes or "**"
    return Rule(feature, pattern, line, excludes, _rank(classes, method), class_glob=classes, method_glob=method)


def _rank(classes: str, method: str) -> int:
    """Packs the criteria into 30 bits, the weightiest first. docs/feature-maps.md has them in words."""
    is_package = classes.endswith("**") or classes.rpartition(".")[2] == "*"
    criteria = (
        (bool(method), 1),
        (_PACKAGE if is_package else _CLASS, 2),
        (min(classes.count("." if is_package else "$"), 127), 7),
        ("*" not in classes, 1),
        (len(classes.replace("*", "")), 9),
        ("*" not in method, 1),
        (len(method.replace("*", "")), 9),
    )
    rank = 0
    for value, bits in criteria:
        rank = rank << bits | value
    return rank


def _check_text(body: str) -> None:
    if not body:
        raise ValueError('is empty (write one like "com.shop.**", or remove it)')
    if len(body) > MAX_PATTERN_LENGTH:
        raise ValueError(f"is longer than {MAX_PATTERN_LENGTH} characters (shorten it with *)")
    if not body.isprintable():
        raise ValueError("has a control or invisible character (remove it)")


def _jar_glob(name: str) -> str:
    if not name:
        raise ValueError('names no jar (write it like "jar:lucene-*.jar")')
    if "/" in name or "\\" in name:
        raise ValueError('has a slash (give only the jar\'s file name, like "jar:lucene-*.jar")')
    if " " in name:
        raise ValueError("has a space (give each pattern its own quotes; write * for a space in a file name)")
    if stray := re.search(r"[?\[\]{},]", name):
        raise ValueError(f"has a {quote(stray[0])} (the only wildcard is *; give each pattern its own quotes)")
    if not name.lower().endswith((*_ARCHIVE_ENDINGS, "*")):
        raise ValueError(f"is not a whole file name (did you mean {quote(f'jar:{name}*.jar')}?)")
    return re.sub(r"\*+", "*", name)


def _check_classes(glob: str) -> None:
    if glob.endswith(".jar") and ":" not in glob:
        as_jar, as_package = "jar:" + glob.rpartition("/")[2], glob + ".**"
        raise ValueError(f"is not a class (write {quote(as_jar)} for a jar, or {quote(as_package)} for a package)")
    dotted = re.sub(r"\.(class|java)$", "", glob)
    if "/" in glob or "\\" in glob:
        dotted = re.sub(r"[/\\]+", ".", dotted).lstrip(".")
        dotted += "**" if dotted.endswith(".") else ""
        raise ValueError(f"has a slash (name packages with dots, like {quote(dotted)})")
    if dotted != glob:
        raise ValueError(f"names a file (name the class: {quote(dotted)})")
    if "::" in glob or "(" in glob:
        raise ValueError('is not how a method is named (write it like "com.shop.Api#checkout")')
    _check_characters(glob, allowed=".*$")
    if glob.endswith(".") and glob.strip("."):
        raise ValueError(f"ends in a dot (did you mean {quote(glob.rstrip('.') + '.**')}?)")
    if "" in glob.split("."):
        raise ValueError("has a dot with no name before it (remove it, or write ** for any packages)")
    if "***" in glob:
        raise ValueError("has three stars in a row (* stays within a package, and ** includes subpackages)")


def _check_method(glob: str) -> None:
    if not glob:
        raise ValueError('names no method after "#" (add one, or remove the "#")')
    if "(" in glob:
        raise ValueError("has a parameter list (remove it: a name covers all its overloads)")
    if glob.startswith("lambda$"):
        raise ValueError("names a lambda (name the method that contains it)")
    if "**" in glob:
        raise ValueError("has ** in a method's name (write one *)")
    if glob not in ("<init>", "<clinit>"):
        if "<" in glob or "." in glob:
            raise ValueError('has no method\'s name after "#" (write one like "#get*", "#<init>" or "#<clinit>")')
        _check_characters(glob, allowed="*$-")  # Kotlin's compiler puts hyphens in names


def _check_characters(glob: str, allowed: str) -> None:
    if " " in glob:
        raise ValueError("has a space (remove it, or give each pattern its own quotes)")
    for char in re.findall(r"\W", glob):
        # Java names may also hold combining marks and currency signs.
        if char not in allowed and unicodedata.category(char) not in ("Mn", "Mc", "Sc"):
            remedy = (
                "give each pattern its own quotes" if char in ",;" else "use Java names, with * and ** as wildcards"
            )
            raise ValueError(f"has a {quote(char)} ({remedy})")
