import subprocess

import pytest

from benchmarks import workloads

TINY = 0.01
# These runs are too short for the optimising compiler to repay its CPU time.
QUICK_START = ("-Xmx1g", "-XX:TieredStopAtLevel=1")


def run(name, scale, *options):
    command = ["java", *QUICK_START, *options, *workloads.arguments(name, scale)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


def checksum(name, scale, *options):
    process = run(name, scale, *options)
    assert process.returncode == 0, process.stderr
    [line] = process.stdout.splitlines()
    assert line.startswith(f"{name} ")
    return workloads.parse_result(line).checksum


@pytest.mark.parametrize("name", workloads.NAMES)
def test_checksum_depends_on_the_work_and_not_on_the_jvm(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = checksum(name, TINY, "-XX:+UseG1GC")
    assert checksum(name, TINY, "-XX:+UseParallelGC", "-Duser.language=tr", "-Duser.country=TR") == first
    assert checksum(name, 3 * TINY, "-XX:+UseParallelGC") != first
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("scale", [0, -1, float("nan"), 1e9, "many"])
def test_bad_scale_is_refused(scale):
    process = run("xalan", scale)
    assert process.returncode == 2
    assert f'xalan: bad scale "{scale}"' in process.stderr


def test_unknown_workload_lists_the_known_ones():
    with pytest.raises(workloads.WorkloadError, match=r'unknown workload "h3".*h2, lucene'):
        workloads.arguments("h3")


def test_result_is_found_among_other_output():
    stdout = "[0.01s][info][gc] Using G1\r\n\r\nh2 checksum=00ff seconds=16.250\r\n[16.3s][info][gc] Heap\r\n"
    assert workloads.parse_result(stdout) == workloads.Result(checksum="00ff", seconds=16.25)


def test_output_without_a_result_is_an_error():
    with pytest.raises(workloads.WorkloadError, match="Could not reserve"):
        workloads.parse_result("Could not reserve enough space for object heap\n")
