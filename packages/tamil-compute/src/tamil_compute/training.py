"""The one training loop. Cut off at any moment, it resumes to the result of an unbroken run."""

import math
import pickle
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import nn

from tamil_compute.cache import cache_folder
from tamil_compute.device import mixed_precision
from tamil_compute.progress import progress
from tamil_compute.schedule import Schedule
from tamil_text import InputError
from tamil_text.files import atomic_path, fingerprint

Batch = TypeVar("Batch")
History = list[dict[str, float]]

CHECKPOINT_SECONDS = 120.0


def train(
    model: nn.Module,
    schedule: Schedule,
    *,
    label: str,
    identity: object,
    batches: Callable[[int], Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor],
    validate: Callable[[], dict[str, float]],
    save: Callable[[History], None] = lambda history: None,
) -> History:
    """Train in place, and leave the model with the weights of its lowest `validation_loss`.

    `batches(epoch)` gives the same number of batches for every epoch, and the same ones on every call.
    `identity` is the data and starting weights: a checkpoint resumes only the run that wrote it.
    The checkpoint goes only once `save` has succeeded. Returns one record a validation.
    """
    device = next(model.parameters()).device
    checkpoint = cache_folder() / "checkpoints" / f"{fingerprint(label, identity, schedule)}.pt"
    optimizer = _optimizer(model, schedule)
    state = _resume(checkpoint, model, optimizer)
    per_epoch = len(batches(0))
    n_steps = per_epoch * schedule.epochs
    interval = math.ceil(per_epoch / schedule.validations_per_epoch)
    saved_at = time.monotonic()
    with progress(label, total=n_steps, initial=state["step"], unit=" steps") as bar:
        for epoch in range(state["step"] // per_epoch, schedule.epochs):
            plan = batches(epoch)
            for position in range(state["step"] - epoch * per_epoch, per_epoch):
                # Seeding each step makes dropout and masking repeat without saving any generator.
                torch.manual_seed(schedule.seed * 1_000_003 + state["step"])
                for group in optimizer.param_groups:
                    group["lr"] = schedule.rate_at(state["step"], n_steps)
                if not model.training:
                    model.train()
                with mixed_precision(device):
                    batch_loss = loss(plan[position])
                batch_loss.backward()
                nn.utils.clip_grad_norm_(model.parameters(), schedule.max_grad_norm, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                state["step"] += 1
                state["losses"].append(batch_loss.detach())
                if (position + 1) % interval == 0 or position + 1 == per_epoch:
                    _record_validation(model, state, validate, per_epoch)
                if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                    _save(checkpoint, model, optimizer, state)
                    saved_at = time.monotonic()
                bar.update()
    model.load_state_dict(state["best"])
    model.eval()
    save(state["history"])
    checkpoint.unlink(missing_ok=True)
    return state["history"]


def _optimizer(model: nn.Module, schedule: Schedule) -> torch.optim.AdamW:
    weights = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [w for w in weights if w.ndim > 1], "weight_decay": schedule.weight_decay},
        {"params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, lr=schedule.learning_rate, fused=True)


def _record_validation(
    model: nn.Module, state: dict[str, Any], validate: Callable[[], dict[str, float]], per_epoch: int
) -> None:
    train_loss = torch.stack(state["losses"]).mean().item()
    if not math.isfinite(train_loss):
        raise InputError(f"training diverged by step {state['step']}; lower learning_rate")
    model.eval()
    with torch.no_grad(), mixed_precision(next(model.parameters()).device):
        record = {"step": state["step"], "epoch": state["step"] / per_epoch, "train_loss": train_loss}
        record |= validate()
    if all(record["validation_loss"] < earlier["validation_loss"] for earlier in state["history"]):
        state["best"] = {name: weight.to("cpu", copy=True) for name, weight in model.state_dict().items()}
    state["history"].append(record)
    state["losses"] = []


def _save(checkpoint: Path, model: nn.Module, optimizer: torch.optim.AdamW, state: dict[str, Any]) -> None:
    with atomic_path(checkpoint) as draft, draft.open("wb") as file:
        torch.save(state | {"model": model.state_dict(), "optimizer": optimizer.state_dict()}, file)


def _resume(checkpoint: Path, model: nn.Module, optimizer: torch.optim.AdamW) -> dict[str, Any]:
    fresh = {"step": 0, "losses": [], "history": [], "best": None}
    if not checkpoint.exists():
        return fresh
    try:
        state = torch.load(checkpoint, weights_only=True, map_location="cpu")
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
        warnings.warn(f"the checkpoint {checkpoint} is damaged, so training starts again", stacklevel=3)
        return fresh
    model.load_state_dict(state.pop("model"))
    optimizer.load_state_dict(state.pop("optimizer"))
    state["losses"] = [loss.to(next(model.parameters()).device) for loss in state["losses"]]
    return state
