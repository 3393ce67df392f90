"""The `tamilbench` command."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tamil_text.command import CommandLine, JsonFlag, markdown_table, report
from tamil_text.files import atomic_path, require_new_folder
from tamilbench.home import DEFAULT_HOME, Home

app = CommandLine("Build a Tamil paraphrase benchmark and rank encoders on it.")

HomeOption = Annotated[Path, typer.Option("--home", envvar="TAMILBENCH_HOME", help="Where results are kept.")]
ProfileOption = Annotated[
    str, typer.Option(envvar="TAMILBENCH_PROFILE", help="quick, laptop, paper, or a TOML file.")
]
PairsOption = Annotated[
    Path | None, typer.Option(help="Your own English pairs, in place of the profile's corpora.")
]


@app.command()
def run(
    profile: ProfileOption = "quick",
    home: HomeOption = DEFAULT_HOME,
    select: Annotated[str, typer.Option(help="Assets or groups, as A,B; what they need is made too.")] = "",
    pairs: PairsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Make the assets, and print the tables. Finished steps are skipped; one that was cut off resumes."""
    import tamilbench_warehouse as warehouse
    from tamilbench.artifacts import current
    from tamilbench.profiles.loading import load_profile
    from tamilbench.running import materialize

    settings, place = load_profile(profile, pairs), Home(home)
    made = materialize(place, profile, pairs, select.replace(",", " ").split())
    views = [view for view in warehouse.TITLES if {"repairs_and_drops": "table_2"}.get(view, view) in made]
    tables = {view: warehouse.read_view(place.warehouse, view) for view in views}
    artifacts = {name: current(place, settings.name, name) for name in made}
    paths = {name: artifact.folder for name, artifact in artifacts.items() if not artifact.not_run}
    places = {"Warehouse": place.warehouse if tables else None}
    places |= {
        name: paths.get(name)
        for name in select.replace(",", " ").split() or ["release_candidate", "review_workbooks"]
    }
    text = [f"{warehouse.TITLES[view]}\n{_shown(rows)}\n" for view, rows in tables.items()]
    text += [settings.note, *(f"{label}: {path}" for label, path in places.items() if path)]
    document = {
        "profile": settings.name,
        "note": settings.note,
        "warehouse": place.warehouse,
        "tables": tables,
        "assets": paths,
    }
    report(document, "\n".join(filter(None, text)), as_json)


@app.command()
def ui(
    profile: ProfileOption = "quick",
    home: HomeOption = DEFAULT_HOME,
    pairs: PairsOption = None,
    port: int = 3000,
) -> None:
    """Start Dagster's web server and daemon, for this machine only."""
    from tamilbench.profiles.loading import load_profile

    load_profile(profile, pairs)
    place = Home(home.resolve())
    settings = {
        "DAGSTER_HOME": place.prepare_dagster(),
        "TAMILBENCH_HOME": place.folder,
        "TAMILBENCH_PROFILE": profile,
    }
    settings |= {"TAMILBENCH_PAIRS": pairs or "", "PYTHONWARNINGS": "ignore:Function `dev_command`"}
    command = [sys.executable, "-m", "dagster", "dev", "-m", "tamilbench.definitions", "--host", "127.0.0.1"]
    command += ["--port", str(port), "--log-level", "warning"]
    print(
        f"Open http://127.0.0.1:{port}/asset-groups and choose 'Materialize all'. Ctrl-C stops it.",
        file=sys.stderr,
    )
    with subprocess.Popen(
        command, env=os.environ | {name: str(value) for name, value in settings.items()}
    ) as server:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to the server too
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    raise typer.Exit(server.returncode)


@app.command()
def show(
    table: Annotated[str, typer.Argument(help="table_1 to table_6, or any other table or view.")],
    home: HomeOption = DEFAULT_HOME,
    as_json: JsonFlag = False,
) -> None:
    """Print a table of the profile that ran last."""
    import tamilbench_warehouse as warehouse

    rows = warehouse.read_view(Home(home).warehouse, table)
    notes = warehouse.query(Home(home).warehouse, "SELECT arg_max(note, loaded_at) AS note FROM loads")
    report(rows, f"{_shown(rows)}\n{notes[0]['note'] or ''}".strip(), as_json)


@app.command()
def sql(query: str, home: HomeOption = DEFAULT_HOME, as_json: JsonFlag = False) -> None:
    """Run a read-only query on the warehouse."""
    import tamilbench_warehouse as warehouse

    rows = warehouse.query(Home(home).warehouse, query)
    report(rows, markdown_table(rows), as_json)


@app.command()
def release(
    name: str,
    profile: ProfileOption = "quick",
    home: HomeOption = DEFAULT_HOME,
    pairs: PairsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Bring the profile's benchmark up to date, and freeze it under a name. It is never overwritten."""
    from tamil_text import InputError
    from tamilbench.artifacts import RELEASE, current
    from tamilbench.profiles.loading import load_profile
    from tamilbench.running import materialize

    folder = Home(home).release(name)
    require_new_folder(folder)
    materialize(Home(home), profile, pairs, ["release_candidate"])
    candidate = current(Home(home), load_profile(profile, pairs).name, "release_candidate")
    if candidate.not_run:
        raise InputError(f"there is nothing to release: {candidate.not_run}")
    with atomic_path(folder) as draft:
        shutil.copytree(candidate.path(RELEASE), draft)
    report({"release": folder}, f"Frozen at {folder}; `datasets.load_dataset` opens it.", as_json)


def _shown(rows: list[dict[str, Any]]) -> str:
    """Without the columns that are empty throughout."""
    filled = {name for row in rows for name, value in row.items() if value not in (None, "")}
    return markdown_table([{name: value for name, value in row.items() if name in filled} for row in rows])
