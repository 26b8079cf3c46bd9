"""Publishing from a course folder, and using what comes out as a student does."""

import os
import subprocess
import sys
import zipfile

from tests.authoring.desks import course_command


class Zip:
    """An edition that has just been published, and unzipped beside its course folder."""

    def __init__(self, root, name, *arguments):
        self.path = root.parent / f"{name}.zip"
        code, self.said = course_command(root, "publish", *arguments, "--out", self.path)
        assert code == 0, self.said
        with zipfile.ZipFile(self.path) as archive:
            archive.extractall(root.parent / name)
            self.files = {each.partition("/")[2]: archive.read(each) for each in archive.namelist()}
        (self.folder,) = (root.parent / name).iterdir()

    def python(self, *arguments, cwd=None):
        """All that a Python prints, which has the edition's package in place of ours."""
        done = subprocess.run(
            [sys.executable, "-P", *map(str, arguments)],
            env={**os.environ, "PYTHONPATH": str(self.folder), "PYTHONUTF8": "1"},
            cwd=cwd or self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        return done.stdout

    def course(self, *arguments, cwd=None):
        return self.python("-m", "course", *arguments, cwd=cwd)
