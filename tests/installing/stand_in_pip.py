"""Takes the place of pip and, once it has fetched itself, of uv. Files beside it steer it."""

import json
import os
import sys
import time
from pathlib import Path

HERE = Path(os.environ["STAND_IN"])


def pip(words):
    if "config" in words:
        print("global.index-url='http://index.invalid/simple'")
        return
    program = Path(words[words.index("--target") + 1], "bin", "uv")
    program.parent.mkdir(parents=True)
    program.write_text(f"#!{sys._base_executable} -IS\n{Path(__file__).read_text()}")
    program.chmod(0o755)


def uv(words):
    if words[:2] == ["python", "find"]:
        return print(sys.executable)
    venv = Path(words[2].removeprefix("--python=")).parents[1]
    (libraries,) = venv.glob("lib/*/site-packages")
    stage = {"requirements.txt": "rest", "requirements-dev.txt": "tests"}.get(words[-1], "first")
    with (HERE / "calls").open("a") as calls:
        print(json.dumps([stage, os.environ["UV_INDEX_URL"], words]), file=calls)
    if stage == "first":
        (libraries / "_course.pth").write_text(f"{Path.cwd()}\n{HERE}\n")
        return
    (libraries / "keras.py").write_text("raise RuntimeError('half installed')")
    (HERE / "group").write_text(str(os.getpgrp()))
    while (HERE / "slow").exists():
        time.sleep(0.02)
    if (HERE / "offline").exists():
        sys.exit("error: no network")
    (libraries / "keras.py").write_text("print('Keras is here')")
    (libraries / "pytest.py").write_text("print('ran the tests')")


if __name__ == "__main__":
    (pip if Path(__file__).name == "pip.py" else uv)(sys.argv[1:])
