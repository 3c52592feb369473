"""Workers forked from a process that has loaded their code, which takes most of a test's time.

Tests that use `started` start their workers as a user's arena does.
"""

import multiprocessing
import os
import sys
from multiprocessing.connection import Connection

from battleship.arena.play import worker

_CONTEXT = multiprocessing.get_context("forkserver")
# Each child runs the main script again, and that imports pytest.
_CONTEXT.set_forkserver_preload(["pytest", worker.__name__, "battleship.ai.hard"])


def _work(requests, answers, errors, environment):
    os.setsid()
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(errors.fileno(), 2)
    sys.stdin, sys.stdout = os.fdopen(requests.fileno()), os.fdopen(answers.fileno(), "w")
    worker.main()


class ForkedWorker:
    """As much of `subprocess.Popen` as the pool uses."""

    def __init__(self):
        (requests, stdin), (stdout, answers) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb")
        theirs = [Connection(number) for number in (requests, answers, os.dup(2))]
        self._process = _CONTEXT.Process(target=_work, args=(*theirs, dict(os.environ)))
        self._process.start()
        for end in theirs:
            end.close()

    def wait(self):
        self._process.join()
