import os
import subprocess
import sys
from pathlib import Path

from tests.docs_examples import console_steps


def test_the_examples_print_what_the_manual_says(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "COLUMNS": "80"}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    for command, printed in console_steps("docs/playing/board-files.md"):
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, **output)
        assert done.stdout == printed, command
        assert done.returncode == any(word in printed for word in ("ERROR", "Invalid", "Failed"))
