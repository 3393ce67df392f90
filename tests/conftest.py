import gc
import json
import os
import runpy
import subprocess
import sysconfig
from pathlib import Path

import filelock
import pytest
from hypothesis import settings

from tamil_compute.hub import download, fetch_model
from tamil_text import InputError

gc.set_threshold(100_000)  # as `tamilbench run` does
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    for name in ("TAMILBENCH_HOME", "TAMILBENCH_PROFILE"):
        os.environ.pop(name, None)
    os.environ["TAMILBENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TAMILBENCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def from_hub():
    def fetch(name, only=()):
        try:
            return download(name, only) if only else fetch_model(name)
        except InputError as error:
            pytest.skip(str(error))

    return fetch


class Commands:
    """Runs the installed commands as a user would."""

    def line(self, program, *arguments):
        return [str(Path(sysconfig.get_path("scripts"), program)), *map(str, arguments)]

    def run(self, *words, **options):
        return subprocess.run(self.line(*words), capture_output=True, encoding="utf-8", **options)

    def json(self, *words, **options):
        done = self.run(*words, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def error(self, *words, **options):
        done = self.run(*words, **options)
        assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
        return done.stderr.strip().splitlines()[-1]


@pytest.fixture(scope="session")
def commands():
    return Commands()


@pytest.fixture(scope="session")
def invoke():
    """Runs a command in this process, which saves importing torch again."""
    from typer.testing import CliRunner

    def run(app, *arguments):
        done = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def quick_home(commands, tmp_path_factory):
    """One run of the default profile. Its small trained models serve the packages' tests too.

    All workers of `pytest -n` share it. TAMILBENCH_TEST_HOME names a folder that keeps it between sessions.
    """
    session = tmp_path_factory.getbasetemp()
    session = session.parent if "PYTEST_XDIST_WORKER" in os.environ else session
    folder = Path(os.environ.get("TAMILBENCH_TEST_HOME") or session / "quick").resolve()
    home, printed = folder / "home", session / "quick.json"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "TAMILBENCH_CACHE": str(folder / "cache")}
    with filelock.FileLock(session / "quick.lock"):
        if not printed.exists():
            printed.write_text(json.dumps(commands.json("tamilbench", "run", "--home", home, env=offline)))
    return home, json.loads(printed.read_text())


@pytest.fixture
def mock_hub(tmp_path, monkeypatch):
    """A hub on loopback, which this process and its children use in place of the real one."""
    with runpy.run_path(str(Path(__file__).with_name("mock_hub.py")))["MockHub"]() as hub:
        hub.take_over(monkeypatch, tmp_path / "hub-cache")
        yield hub


@pytest.fixture(scope="session")
def trained(quick_home):
    return lambda asset: Path(quick_home[1]["assets"][asset], "model")


@pytest.fixture(scope="session")
def parallel():
    from tamil_text.tables import read_table
    from tamilbench.sample import sample_file

    return read_table(sample_file("parallel.tsv"), ["en", "ta"]).frame.rows()
