import json

from support import jvms


def test_the_demo_compares_and_leaves_a_page(any_jdk, tmp_path):
    finished = jvms.jheft(tmp_path, "demo", "--quick")
    assert finished.code == 0, finished.err
    checksums = [line for line in finished.out.splitlines() if line.startswith("checksum")]
    assert len(checksums) == 2
    assert checksums[0] == checksums[1]
    assert "Memory saved" in finished.out
    (jvm,) = json.loads((tmp_path / "jheft-demo.json").read_text())["jvms"]
    assert {"text", "index", "query"} <= {feature["name"] for feature in jvm["features"] if feature["allocated_bytes"]}
    assert (tmp_path / "jheft-demo.html").stat().st_size > 0
