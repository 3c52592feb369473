"""A PostgreSQL of the tests' own, and a PgBouncer before it: on loopback, in a temporary folder."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

PASSWORD = "only-for-tests"


def find_programs():
    """The folder that holds `initdb`, or None."""
    on_path = shutil.which("initdb")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = Path(on_path).resolve() if on_path else debian[-1] if debian else None
    return found and found.parent


def lacking(what):
    """Skip a test that needs a program which is not installed. CI must have them all."""
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    give_up(f"needs {what}")


def free_port():
    """Linux gives no other test this port for a minute, since a connection to it is closing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        with socket.create_connection(address):
            listener.accept()[0].close()
    return address[1]


class Postgres:
    """Use it in a `with`. Unless `durable`, it does not wait for the disk."""

    def __init__(self, *, durable=False):
        self.port = free_port()
        self._programs = find_programs()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={'on' if durable else 'off'}"
        self._numbers = itertools.count()
        self._emptied = []

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="battleship-postgres-"))
        self.data = self._folder / "data"
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._user)
        self._run("initdb", "-N", "-EUTF8", "--locale=C", "-Uhost", "-Amd5", "--pwfile=password")
        self.start()
        return self

    def __exit__(self, *_):
        if (self.data / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--log=log", "-o", self._options)

    def stop(self):
        """As a crash does."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    @property
    def pid(self):
        return int((self.data / "postmaster.pid").read_text().split()[0])

    def new_database(self, encoding="UTF8"):
        """Returns its URL."""
        name = f"games{next(self._numbers)}"
        login = ["-h127.0.0.1", f"-p{self.port}", "-Uhost"]
        self._run("createdb", *login, f"--encoding={encoding}", "--template=template0", name)
        return f"postgresql://host:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    @contextmanager
    def empty_database(self):
        """Lends a URL. A database is 300 files, so emptying one is quicker than making one."""
        url = self._emptied.pop() if self._emptied else self.new_database()
        yield url
        self.sql(
            url,
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid();"
            " DROP SCHEMA public CASCADE; CREATE SCHEMA public",
        )
        self._emptied.append(url)

    def sql(self, url, statements):
        """Returns what they print."""
        return self._run("psql", "--no-psqlrc", "-qAt", "-c", statements, url).strip()

    @contextmanager
    def pgbouncer(self):
        """In session mode, with its default settings. Gives its port."""
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if not program:
            lacking("PgBouncer: apt install pgbouncer")
        port = free_port()
        (self._folder / "users").write_text(f'"host" "{PASSWORD}"\n')
        (self._folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "pool_mode = session\nauth_type = md5\nauth_file = users\n"
            "log_connections = 0\nlog_disconnections = 0\n"
        )
        with subprocess.Popen(
            [program, "pgbouncer.ini"],
            cwd=self._folder,
            user=self._user,
            stderr=subprocess.PIPE,
            text=True,
        ) as pooler:
            try:
                assert any("process up" in line for line in pooler.stderr)
                yield port
            finally:
                pooler.kill()

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            env={"PGDATA": "data", "PGPASSWORD": PASSWORD, "LC_ALL": "C"},
            user=self._user,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
