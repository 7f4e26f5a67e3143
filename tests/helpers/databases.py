"""A PostgreSQL server of the tests' own, on a Unix socket."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
from psycopg import sql
from support import program, unprivileged, wait_until

# Only `guarded` needs a password.
_ACCESS = "local all guarded scram-sha-256\nlocal all all trust\n"


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return installed[-1] if installed else program(name)


@contextmanager
def postgres_server():
    # A socket's path must be short, and the server's user must own its folder.
    with TemporaryDirectory(prefix="hayoo-pg-") as folder:
        if os.geteuid() == 0:
            os.chown(folder, 65534, 65534)
        data = Path(folder, "data")
        create = [postgres_program("initdb"), data, "-Utester", "-EUTF8", "--no-locale", "-N"]
        subprocess.run(unprivileged(create), check=True, capture_output=True, cwd=folder)
        (data / "pg_hba.conf").write_text(_ACCESS)
        start = [postgres_program("postgres"), "-D", data, "-k", folder, "-h", "", "-p5432", "-F"]
        url = f"postgresql:///postgres?host={folder}&port=5432&user=tester"
        ask = [postgres_program("pg_isready"), "-q", "-d", url]
        with subprocess.Popen(unprivileged(start), stderr=subprocess.DEVNULL, cwd=folder) as server:
            try:
                wait_until(lambda: server.poll() or not subprocess.call(ask), "PostgreSQL")
                assert server.poll() is None, "PostgreSQL exited"
                yield url
            finally:
                server.send_signal(signal.SIGINT)


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def drop_crawls(url):
    for (name,) in execute(url, "SELECT nspname FROM pg_namespace WHERE nspname ~ '^hayoo_'"):
        execute(url, sql.SQL("DROP SCHEMA {} CASCADE").format(sql.Identifier(name)))
