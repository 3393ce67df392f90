from itertools import chain

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tamil_compute import training
from tamil_compute.batching import shuffled_batches, token_batches
from tamil_compute.cache import cache_folder, compute_once
from tamil_compute.hub import fetch_model
from tamil_compute.inference import run_batches
from tamil_compute.measurement import mean_of
from tamil_compute.optimizers import Muon
from tamil_compute.schedule import Schedule
from tamil_compute.stepping import RowLoss
from tamil_text import InputError

LENGTHS = st.lists(st.integers(1, 60), max_size=80)


@given(LENGTHS, st.integers(1, 200))
def test_token_batches_hold_each_row_once_within_the_budget(lengths, budget):
    batches = token_batches(lengths, budget)
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[row] for row in b) <= budget for b in batches)


@given(LENGTHS, st.integers(1, 9))
def test_shuffled_batches_hold_each_row_once_and_keep_their_number(lengths, size):
    first, second = (shuffled_batches(lengths, size, seed) for seed in "ab")
    assert sorted(row for batch in first for row in batch) == list(range(len(lengths)))
    assert len(first) == len(second)


def test_results_are_saved_as_they_come(empty_cache):
    asked = []

    def compute(keys):
        asked.append(keys)
        yield {keys[0]: keys[0].upper().encode()}
        if len(asked) == 1:
            raise KeyboardInterrupt
        yield {key: key.upper().encode() for key in keys[1:]}

    with pytest.raises(KeyboardInterrupt):
        compute_once("job", 1, list("abca"), compute)
    for _ in range(2):
        assert compute_once("job", 1, list("abca"), compute) == [b"A", b"B", b"C", b"A"]
    assert asked == [list("abc"), list("bc")]


def run_training(stop_at=None, validation_losses=None, schedule=None, **options):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Dropout(0.3), torch.nn.Linear(8, 1))
    inputs, seen, weights = torch.randn(20, 3), [], []

    def loss(rows):
        seen.append(rows)
        if len(seen) == stop_at:
            raise KeyboardInterrupt
        return model(inputs[rows]).square().mean()

    def validate():
        weights.append(model[0].weight.clone())
        return {
            "validation_loss": validation_losses.pop(0)
            if validation_losses
            else model(inputs).square().mean().item()
        }

    history = training.train(
        model,
        Schedule(batch_size=4, learning_rate=0.01, **schedule or {}),
        label="test",
        identity=0,
        batches=lambda epoch: shuffled_batches([1] * 20, 4, str(epoch)),
        loss=loss,
        validate=validate,
        **options,
    )
    return history, model[0].weight, len(seen), weights


@pytest.mark.parametrize("schedule", [{}, {"optimizer": "muon", "averaged_checkpoints": 2}])
@pytest.mark.parametrize("stop_at", [2, 6, 9, 15])
def test_a_resumed_run_equals_an_unbroken_one(empty_cache, monkeypatch, stop_at, schedule):
    history, weight, n_steps, _ = run_training(schedule=schedule)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        run_training(stop_at, schedule=schedule)
    resumed_history, resumed_weight, n_resumed, _ = run_training(schedule=schedule)
    assert resumed_history == history and torch.equal(resumed_weight, weight)
    assert n_resumed == n_steps - stop_at + 1


def test_the_checkpoint_outlives_a_failed_save(empty_cache, monkeypatch):
    def full_disk(history):
        raise OSError

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(OSError):
        run_training(save=full_disk)
    assert run_training()[2] == 0


def test_a_truncated_checkpoint_starts_again(empty_cache, monkeypatch, capsys):
    history = run_training()[0]
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        run_training(7)
    (checkpoint,) = (cache_folder() / "checkpoints").glob("*.pt")
    checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    assert run_training()[0] == history
    assert "is damaged, so this training starts again" in capsys.readouterr().err


def test_the_best_checkpoint_is_kept(empty_cache):
    _, weight, _, weights = run_training(validation_losses=[3.0, 1.0, 2.0])
    assert torch.equal(weight, weights[1]) and not torch.equal(weight, weights[2])


def test_the_cosine_warms_up_and_restarts():
    schedule = Schedule(learning_rate=1.0, decay="cosine_restarts", cycles=2, warmup_share=0.2)
    assert [schedule.rate_at(step, 100) for step in (9, 20, 40, 60)] == pytest.approx([0.5, 1, 0.5, 1])


def test_intervals():
    share, mean = mean_of("m", [True] * 8 + [False] * 2 + [None]), mean_of("m", [1.0, 3.0])
    assert (share.value, share.low, share.high, share.n) == pytest.approx((0.8, 0.490, 0.943, 10), abs=1e-3)
    assert (mean.low, mean.high) == pytest.approx((0.04, 3.96), abs=1e-3)
    assert mean_of("m", []).value is None


def test_a_missing_model_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: no such folder"):
        fetch_model(tmp_path / "nowhere")


def test_training_stops_when_it_stalls_and_an_average_must_earn_its_place(empty_cache):
    history = run_training(
        validation_losses=[2.0, 1.0, 1.5, 1.2, 0.1], schedule={"epochs": 9, "patience": 2}
    )[0]
    assert len(history) == 4
    averaging = {"averaged_checkpoints": 2}
    history, weight, _, weights = run_training(validation_losses=[1.0, 3.0, 2.0, 0.9], schedule=averaging)
    assert history[-1]["averaged"] == 2 and torch.allclose(weight, (weights[0] + weights[2]) / 2)
    _, weight, _, weights = run_training(validation_losses=[1.0, 3.0, 2.0, 1.1], schedule=averaging)
    assert torch.equal(weight, weights[0])


def test_muon_takes_the_steps_of_torchs_own():
    torch.manual_seed(0)
    ours = [torch.nn.Parameter(torch.randn(shape)) for shape in [(24, 8), (24, 8), (8, 16)]]
    theirs = [torch.nn.Parameter(weight.detach().clone()) for weight in ours]
    optimizers = [
        Muon(ours, torch.tensor(0.1), 0.1),
        torch.optim.Muon(theirs, lr=0.1, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]
    for _ in range(3):
        for one, other in zip(ours, theirs, strict=True):
            other.grad = torch.randn_like(one)
            one.grad = other.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours, theirs, atol=0.01, rtol=0)  # theirs works in bf16


def test_too_little_memory_halves_the_batch_and_changes_nothing(empty_cache, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)  # bf16 would hide a mistake

    def run(most_rows):
        torch.manual_seed(0)
        model, inputs = torch.nn.Linear(3, 1), np.random.default_rng(0).random((21, 3), dtype=np.float32)

        def mean(rows):
            if len(rows) > most_rows:
                raise torch.OutOfMemoryError
            return model(rows).square().mean()

        history = training.train(
            model,
            Schedule(learning_rate=0.01),
            label="test",
            identity=0,
            batches=lambda _: [range(11), range(11, 21)],
            loss=RowLoss(arrays=lambda rows: [inputs[rows]], mean=mean),
            validate=lambda: {"validation_loss": model.weight.norm().item()},
        )
        return [value for record in history for value in record.values()]

    assert run(3) == pytest.approx(run(99), rel=1e-4)
    with pytest.raises(InputError, match="out of memory with even one row"):
        run(0)


@given(LENGTHS, st.integers(1, 9), st.integers(1, 2))
def test_inference_halves_a_batch_and_keeps_every_row_in_order(lengths, most_rows, workers):
    def run(rows):
        if len(rows) > most_rows:
            raise torch.OutOfMemoryError
        return rows

    batches = token_batches(lengths, 500)
    assert list(chain(*run_batches(run, batches, workers))) == list(chain(*batches))
