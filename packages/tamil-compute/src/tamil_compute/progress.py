"""Progress bars on standard error."""

import sys
import time
from collections.abc import Iterable
from typing import Any

from tqdm.auto import tqdm


def progress(label: str, items: Iterable[Any] | None = None, **options: Any) -> "tqdm[Any]":
    # A log file gets a line now and then instead of ten a second.
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(items, desc=label, leave=False, mininterval=interval, delay=0.5, position=0, **options)


class DownloadBar(tqdm):
    """For the hub client, which would otherwise draw bars for files that it already has."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._shown_from = time.monotonic() + 3
        options.pop("name", None)
        options.update(leave=False, position=0, delay=3, disable=None)
        super().__init__(*arguments, **options)

    def display(self, *arguments: Any, **options: Any) -> Any:
        is_downloading = self.unit == "B" and self.n and time.monotonic() > self._shown_from
        return is_downloading and super().display(*arguments, **options)
