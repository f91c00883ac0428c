"""The fuzz targets use core's internals, and have to be kept in step with them."""

import runpy

import pytest

from support import PROJECT

RECORD = b"TN:tests/test_cart.py::TestTotal::test_sum\nSF:a.py\nDA:1,1\nend_of_record\n"
SAMPLES = {
    "pasted": b"1\t2\ta.py\n",
    "settings": b'exclude = ["*.svg"]\n',
    "owners": b"* @a\n",
    "records": RECORD,
    "plan": b'{"parts": [{"files": ["a.py"]}, {"files": ["b.py"]}]}',
}


@pytest.fixture(scope="module")
def fuzzing():
    module = runpy.run_path(str(PROJECT / "benchmarks/fuzz/targets.py"))
    with module["SCRATCH"], module["OPEN"]:
        yield module


def test_every_target_takes_a_sound_input(fuzzing):
    for name, target in fuzzing["TARGETS"].items():
        target(SAMPLES.get(name, fuzzing["TESTS"]))
    tests = fuzzing["sources_in"](fuzzing["TESTS"]).tests
    assert tests == {"cart_test.go", "src/cart.test.js", "tests/test_cart.py"}
