"""The one training loop. Cut off at any moment, it resumes to the result of an unbroken run."""

import math
import time
from collections.abc import Callable, Sequence

import torch
from torch import nn

from tamil_compute import processes
from tamil_compute.allocator import reusing_memory
from tamil_compute.cache import cache_folder
from tamil_compute.checkpoints import History, Standing, resume, write_checkpoint
from tamil_compute.device import mixed_precision
from tamil_compute.optimizers import Optimizers
from tamil_compute.progress import progress
from tamil_compute.schedule import Schedule
from tamil_compute.stepping import Batch, RowLoss, Stepper
from tamil_text import InputError
from tamil_text.files import fingerprint

CHECKPOINT_SECONDS = 120.0


@reusing_memory()
def train(
    model: nn.Module,
    schedule: Schedule,
    *,
    label: str,
    identity: object,
    batches: Callable[[int], Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor] | RowLoss[Batch],
    validate: Callable[[], dict[str, float]],
    save: Callable[[History], None] = lambda history: None,
) -> History:
    """Train in place, and leave the model with the weights of its lowest `validation_loss`.

    `batches(epoch)` gives the same number of batches for every epoch, and the same ones on every call.
    `identity` is the data and starting weights: a checkpoint resumes only the run that wrote it.
    The checkpoint goes only once `save` has succeeded. Returns one record a validation.
    """
    checkpoint = cache_folder() / "checkpoints" / f"{fingerprint(label, identity, schedule)}.pt"
    optimizers = Optimizers(model, schedule)
    stepper, standing = Stepper(optimizers, loss), resume(checkpoint, model, optimizers)
    if processes.from_first(standing.step) != standing.step:
        raise InputError("the processes found different checkpoints; give them one TAMILBENCH_CACHE")
    per_epoch = len(batches(0))
    n_steps = per_epoch * schedule.epochs
    interval = math.ceil(per_epoch / schedule.validations_per_epoch)
    saved_at, plan = time.monotonic(), None

    def validated() -> dict[str, float]:
        model.eval()
        with torch.no_grad(), mixed_precision(optimizers.rate.device):
            return processes.from_first(validate())

    with progress(
        label, total=n_steps, initial=standing.step, unit=" steps", disable=processes.rank() > 0
    ) as bar:
        while standing.step < n_steps and not _has_stalled(standing.history, schedule.patience):
            epoch, position = divmod(standing.step, per_epoch)
            if plan is None or position == 0:
                plan = batches(epoch)
            _seed(optimizers.rate.device, schedule.seed * 1_000_003 + standing.step)
            if not model.training:
                model.train()
            standing.losses.append(stepper.step(plan[position], schedule.rate_at(standing.step, n_steps)))
            standing.step += 1
            if (position + 1) % interval == 0 or position + 1 == per_epoch:
                _record(model, standing, validated, per_epoch, schedule.averaged_checkpoints)
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS and not processes.rank():
                write_checkpoint(checkpoint, model, optimizers, standing)
                saved_at = time.monotonic()
            bar.update()
    _settle(model, standing, validated)
    if not processes.rank():
        save(standing.history)
        checkpoint.unlink(missing_ok=True)
    processes.wait_for_all()
    return standing.history


def _seed(device: torch.device, seed: int) -> None:
    """Seeding each step makes dropout repeat without saving any generator."""
    seed = seed * processes.count() + processes.rank()
    torch.default_generator.manual_seed(seed)
    if device.type != "cpu":
        torch.get_device_module(device).manual_seed(seed)


def _has_stalled(history: History, patience: int | None) -> bool:
    losses = [record["validation_loss"] for record in history]
    return bool(patience and losses) and losses.index(min(losses)) < len(losses) - (patience or 0)


def _record(
    model: nn.Module,
    standing: Standing,
    validated: Callable[[], dict[str, float]],
    per_epoch: int,
    n_kept: int,
) -> None:
    train_loss = torch.stack(standing.losses).mean().item()
    if not math.isfinite(train_loss):
        raise InputError(f"training diverged by step {standing.step}; lower learning_rate")
    record = {
        "step": standing.step,
        "epoch": standing.step / per_epoch,
        "train_loss": train_loss,
    } | validated()
    if len(standing.best) < n_kept or record["validation_loss"] < standing.best[-1][0]:
        weights = {name: weight.detach().to("cpu", copy=True) for name, weight in model.named_parameters()}
        standing.best = sorted(
            [*standing.best, (record["validation_loss"], weights)], key=lambda kept: kept[0]
        )
        del standing.best[n_kept:]
    standing.history.append(record)
    standing.losses = []


def _settle(model: nn.Module, standing: Standing, validated: Callable[[], dict[str, float]]) -> None:
    """Take the average of the best checkpoints if it beats the best one, and else that one."""
    lowest, best = standing.best[0]
    if len(standing.best) > 1:
        mean = {name: sum(kept[name] for _, kept in standing.best) / len(standing.best) for name in best}
        model.load_state_dict(mean, strict=False)
        record = validated()
        if record["validation_loss"] < lowest:
            standing.history.append(standing.history[-1] | record | {"averaged": len(standing.best)})
            return
    model.load_state_dict(best, strict=False)
    model.eval()
