"""Random expressions must mean in ISL what the same text means in Java."""

import random
import subprocess

PRECEDENCE = ["?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >> >>>", "+ -", "* / %", "unary"]
LEVEL = {operator: level for level, operators in enumerate(PRECEDENCE) for operator in operators.split()}
LOCALS = "int i = -77; long l = 5000000000L; double d = 2.5; boolean b = true;"
LEAVES = {
    "boolean": ["b", "true", "false"],
    "whole": ["i", "l", "3", "33", "2147483647", "0x80000000", "9L"],
    "number": ["d", "i", "l", "0.1", "1e3", "7"],
}
FORMS = {
    "boolean": [("|| && | ^ & == !=", "boolean"), ("== != < <= > >=", "number")],
    "whole": [("| ^ & << >> >>> + - * / %", "whole")],
    "number": [("+ - * / %", "number"), ("+ - * / %", "whole")],
}
PREFIXES = {
    "boolean": [("!", "boolean")],
    "whole": [("~", "whole"), ("-", "whole"), ("(int)", "number"), ("(long)", "number")],
    "number": [("-", "number"), ("+", "number"), ("(double)", "number")],
}


def expression(rng, kind, depth, least=0):
    """With only the parentheses that Java needs."""
    if depth == 0:
        return rng.choice(LEAVES[kind])
    chance = rng.random()
    if chance < 0.15:
        level = LEVEL["?"]
        test = expression(rng, "boolean", depth - 1, level + 1)
        text = f"{test} ? {expression(rng, kind, depth - 1)} : {expression(rng, kind, depth - 1)}"
    elif chance < 0.3:
        level, (prefix, operand) = LEVEL["unary"], rng.choice(PREFIXES[kind])
        text = f"{prefix} {expression(rng, operand, depth - 1, level)}"
    else:
        operators, operand = rng.choice(FORMS[kind])
        operator = rng.choice(operators.split())
        level = LEVEL[operator]
        left = expression(rng, operand, depth - 1, level)
        # Only here do the languages differ: Java throws on a zero.
        right = rng.choice(LEAVES[operand]) if operator in "/%" else expression(rng, operand, depth - 1, level + 1)
        text = f"{left} {operator} {right}"
    return text if level >= least else f"({text})"


def test_expressions_agree_with_java(drive, any_jdk, tmp_path):
    rng = random.Random(11)
    as_long = {"boolean": "({}) ? 1 : 0", "whole": "{}", "number": "(long) (({}) * 1000)"}
    texts = [form.format(expression(rng, kind, 3)) for kind, form in as_long.items() for _ in range(100)]
    prints = "".join(f"System.out.println({text});\n" for text in texts)
    oracle = tmp_path / "Oracle.java"
    oracle.write_text(f"class Oracle {{ public static void main(String[] a) {{ {LOCALS} {prints} }} }}")
    expected = subprocess.run([any_jdk.java, oracle], capture_output=True, text=True, check=True).stdout.split()
    scripts = {}
    for start in range(0, len(texts), 50):
        body = "".join(f"if (n == {index}) o.out = {text};" for index, text in enumerate(texts[start : start + 50]))
        scripts[str(start)] = (
            f"""Context C {{ }} TObject T {{ include = C; instance long out; }}
                Event on_call(Object o, Method m, Word n) {{ {LOCALS} {body} }}""",
            ["new a", *(line for index in range(50) for line in (f"call a 0 {index}", "out a"))],
        )
    answers = [answer for lines in drive(scripts).values() for answer in lines]
    assert dict(zip(texts, answers, strict=True)) == dict(zip(texts, expected, strict=True))
