"""The run file's JSON Schema. `python -m jheft.record.schema` prints it."""

import json

import msgspec

from jheft.record.model import Run


def schema_text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(Run), indent=2) + "\n"


if __name__ == "__main__":
    print(schema_text(), end="")
