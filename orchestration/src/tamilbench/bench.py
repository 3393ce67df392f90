"""The one Dagster resource: a home and a profile."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import filelock
from pydantic import PrivateAttr

from tamil_text import InputError
from tamil_text.files import DRAFT_PREFIX
from tamilbench.home import Home
from tamilbench.preflight import require_inputs
from tamilbench.profiles.loading import load_profile
from tamilbench.profiles.settings import Profile


class Bench(dg.ConfigurableResource):
    home_folder: str
    profile_name: str = "quick"  # or a file
    pairs_file: str = ""
    _profile: Profile = PrivateAttr()

    @property
    def home(self) -> Home:
        return Home(Path(self.home_folder))

    @property
    def profile(self) -> Profile:
        return self._profile

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["Bench"]:
        """Before a run's first step: read the profile, check its inputs, and take the home."""
        self._profile = load_profile(self.profile_name, Path(self.pairs_file) if self.pairs_file else None)
        selection = context.run.asset_selection if context.run else None
        require_inputs(self._profile, self.home, {key.path[-1] for key in selection or ()})
        self.home.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.home.folder / ".lock").acquire(timeout=0)
        except filelock.Timeout:
            raise InputError(
                f"another run is using {self.home.folder}; wait for it, or give another --home"
            ) from None
        with lock:
            # Drafts that a killed run left; holding the lock, no one else can be writing them.
            for draft in self.home.folder.glob(f"steps/*/{DRAFT_PREFIX}*"):
                shutil.rmtree(draft, ignore_errors=True)
            yield self
