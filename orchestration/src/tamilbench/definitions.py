"""What Dagster loads. `tamilbench ui` passes the home and profile through the environment."""

import os
from pathlib import Path

import dagster as dg

from tamilbench import checks
from tamilbench.assets import benchmark, corpora, leaderboard, pretraining, round_trip, tables, translation
from tamilbench.bench import Bench
from tamilbench.home import DEFAULT_HOME


def define(bench: Bench) -> dg.Definitions:
    modules = [corpora, translation, benchmark, round_trip, pretraining, leaderboard, tables]
    return dg.Definitions(
        assets=dg.load_assets_from_modules(modules),
        asset_checks=dg.load_asset_checks_from_modules([checks]),
        resources={"bench": bench},
        # Each step uses every core by itself, and one process imports torch once.
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    return define(
        Bench(
            home_folder=str(Path(os.environ.get("TAMILBENCH_HOME", DEFAULT_HOME)).resolve()),
            profile_name=os.environ.get("TAMILBENCH_PROFILE", "quick"),
            pairs_file=os.environ.get("TAMILBENCH_PAIRS", ""),
        )
    )
