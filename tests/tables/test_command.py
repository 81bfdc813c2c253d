import gzip
import signal
import subprocess
import sys
import time
from contextlib import suppress
from subprocess import PIPE

import pytest

from app.commands.file import _clean_exit

COMMAND = [sys.executable, "-c", "from app.cli import main; main()", "file"]


@pytest.fixture
def long_file(saved):
    return saved("id,title\n" + "1,nurse\n" * 200_000)


def test_standard_input_to_standard_output(people, coded, tmp_path):
    done = subprocess.run(
        [*COMMAND, "-"], input=gzip.compress(people.read_bytes()), capture_output=True, check=True
    )
    coded(people)
    assert done.stdout == (tmp_path / "out.csv").read_bytes()
    assert done.stderr.decode().startswith("Coded 6 rows by the column 'job title': ")


def test_an_unknown_column_is_one_clear_line(saved):
    done = subprocess.run([*COMMAND, saved("id,work\n1,nurse\n")], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "The columns are 'id', 'work'. Choose one with --column." in done.stderr


def test_a_closed_pipe_ends_quietly(long_file):
    with subprocess.Popen([*COMMAND, long_file], stdout=PIPE, stderr=PIPE) as process:
        assert process.stdout.readline().startswith(b"id,title,onet_code")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_sigterm_leaves_nothing_behind(long_file, tmp_path):
    with subprocess.Popen([*COMMAND, long_file, "-o", tmp_path / "out.xlsx"]) as process:
        while process.poll() is None and not list(tmp_path.glob(".jobnorm-*/partial")):
            time.sleep(0.02)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == [long_file]


def test_a_sigterm_that_a_library_swallows_still_stops_the_run():
    with pytest.raises(SystemExit, match="143"), _clean_exit(print) as progress:
        with suppress(SystemExit):
            signal.raise_signal(signal.SIGTERM)
        progress(1, 2)
