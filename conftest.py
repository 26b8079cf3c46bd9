import shutil
import sys
import tempfile

import absl.logging
import nbval.plugin
import pytest
from nbval.kernel import RunningKernel

import course  # noqa: F401 - sets TensorFlow's environment before any test imports it
from course.checking.result import RECORD_MIME_TYPE

# Any Jupyter application that starts closes the log handlers, and this one would close pytest's
# own stream with it.
absl.logging.get_absl_handler().python_handler.setStream(sys.__stderr__)


def pytest_configure(config):
    """nbval would run in `source/`, and nbgrader hands students any file saved there."""
    scratch = tempfile.TemporaryDirectory()
    config.add_cleanup(scratch.cleanup)

    def kernel_in_scratch(name, cwd, **options):
        copy = shutil.copytree(cwd, tempfile.mkdtemp(dir=scratch.name), dirs_exist_ok=True)
        return RunningKernel(name, cwd=copy, **options)

    nbval.plugin.RunningKernel = kernel_in_scratch


def pytest_collectstart(collector):
    """nbval compares a card's plain text, which holds its verdict and its score."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", RECORD_MIME_TYPE)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep each file on one worker: a notebook's cells share a kernel, and tests share fixtures."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))
