import sys

import pytest


def pytest_runtest_setup(item):
    if sys.platform != "linux" and item.path.name != "test_rehearsal.py":
        pytest.skip("grading confines kernels with bubblewrap, which needs Linux")
