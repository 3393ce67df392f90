import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tamil_mt
from paraphrase_models import FineTuning, PairClassifier, fine_tune
from paraphrase_models.ranking import Benchmark, LabelledPair, Ranking, evaluate
from tamil_compute.batching import token_batches
from tamil_compute.cluster import ClusterSettings, at_once, connected, connection, on_worker
from tamil_compute.cluster.settings import lay_out
from tamil_compute.hub import fetch_model
from tamil_qa import Similarity
from tamil_text import InputError

DECODING = tamil_mt.Decoding(beams=2, batch_tokens=60, device="cpu")
TRAINING = FineTuning(epochs=1, learning_rate=0.01, device="cpu")


@pytest.fixture(scope="module")
def settings():
    script = Path(__file__).with_name("two_nodes.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        mock.patch.dict(os.environ, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32)),
        subprocess.Popen([sys.executable, script], **pipes) as nodes,
    ):
        address = nodes.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        yield ClusterSettings(address=address)


@pytest.fixture(scope="module")
def model(parallel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("translator") / "model"
    shape = {"layers": 1, "width": 32, "heads": 2, "feed_forward": 64, "vocab_size": 400}
    training = tamil_mt.TranslatorTraining(
        **shape, to="ta", dropout=0.0, epochs=3, batch_size=16, learning_rate=0.01, device="cpu"
    )
    tamil_mt.train_translator(parallel[:600], folder, training)
    return folder


def start_both_workers(folder):
    """Each call waits for the other, so they cannot share a worker."""

    def meet(name):
        import ray

        (folder / f"{name}.arrived").touch()
        deadline = time.monotonic() + 300
        while len(list(folder.glob("*.arrived"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        return ray.get_runtime_context().get_node_id(), len(ray.get_gpu_ids())

    return dict(at_once(lambda name: on_worker(lambda: meet(name)), "ab"))


def watched_translator(model, log, fatal_shard=None):
    """Logs each batch where it is decoded. One worker can be killed a batch into its nth shard."""

    class Watched(tamil_mt.Translator):
        n_shards = 0

        def _decode(self, *arguments):
            ray = sys.modules.get("ray")
            node = ray and ray.is_initialized() and ray.get_runtime_context().get_node_id()
            self.n_shards += 1
            for part in super()._decode(*arguments):
                dies = self.n_shards == fatal_shard and is_first(log.with_suffix(".killed"))
                with log.open("a") as file:
                    file.write(json.dumps({"node": node, "rows": list(part), "lost": dies}) + "\n")
                if dies:
                    os.kill(os.getpid(), signal.SIGKILL)
                yield part

    def is_first(marker):
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    return Watched(model, DECODING)


def test_two_nodes_give_the_output_of_one_machine_though_a_worker_is_killed(
    settings, model, tiny_encoder, labelled, parallel, tmp_path, monkeypatch, subtests, capsys
):
    """One connection serves every part, since each new worker must import torch."""
    english, tamil = map(list, zip(*parallel[600:1200], strict=True))
    fine_tune(tiny_encoder, labelled[:160], labelled[160:], tmp_path / "classifier", TRAINING)
    pairs = [LabelledPair("made-up", *row) for row in labelled]
    job = Benchmark(pairs[:120], pairs[120:160], pairs[160:]), TRAINING, Ranking(embedding_classifiers=False)
    encoders = [tiny_encoder, shutil.copytree(tiny_encoder, tmp_path / "twin")]

    def score():
        sentence_pairs = list(zip(english, english[::-1], strict=True))
        return {
            "log-probabilities": tamil_mt.Translator(model, DECODING).log_probabilities(english, tamil, "ta"),
            "similarity": Similarity(tiny_encoder, "cpu").compare(english, english[::-1]).rows(),
            "classification": PairClassifier(tmp_path / "classifier", "cpu").probabilities(sentence_pairs),
        }

    def evaluated(encoder, folder):
        [run] = evaluate.evaluate_encoder(encoder, job[0], tmp_path / folder, *job[1:]).runs
        return run.parts["fine-tuned"].scores

    def batches(name):
        return [json.loads(line) for line in (tmp_path / name).read_text().splitlines()]

    def refuse(*_, **__):
        raise AssertionError("this work belongs to the cluster, and is done once")

    monkeypatch.setenv("TAMILBENCH_CACHE", str(tmp_path / "alone"))
    translations = watched_translator(model, tmp_path / "alone.log").translate(english[:150], "ta")
    scores, evaluation = score(), evaluated(tiny_encoder, "evaluated-alone")
    assert len({one.text for one in translations}) > 20

    monkeypatch.setenv("TAMILBENCH_CACHE", str(tmp_path / "driver"))
    monkeypatch.setattr("tamil_compute.cluster.portable.is_cpu", refuse)
    with connected(settings):
        gpus_by_node = start_both_workers(tmp_path)
        assert list(gpus_by_node.values()) == [1, 1]

        for name, found in score().items():
            with subtests.test(name):
                assert found == scores[name]

        with subtests.test("encoders are evaluated ahead, and a broken one stops no other"):
            evaluate.train_ahead([tmp_path, *encoders], *job)
            monkeypatch.setattr(evaluate, "on_worker", refuse)
            for encoder in encoders:
                assert evaluated(encoder, f"evaluated-{encoder.name}") == pytest.approx(evaluation, abs=1e-4)

        with subtests.test("a worker's error reaches the user as it is"):
            with pytest.raises(InputError, match=r"^tiny has no trained two-way head"):
                PairClassifier(tiny_encoder, "cpu").probabilities([("a", "b")])
            unshared = Similarity(replace(fetch_model(tiny_encoder), folder=tmp_path / "unshared"))
            with pytest.raises(InputError, match=r"^a worker cannot see .*unshared"):
                unshared.cosines(["a"], ["b"])

        with subtests.test("workers that compute differently are refused"):

            class Uneven(Similarity):
                def _identity_here(self):
                    return os.getpid()

            with pytest.raises(InputError, match="give them like hardware"):
                Uneven(tiny_encoder, "cpu").compare(english, english[::-1])

        translator = watched_translator(model, tmp_path / "cluster.log", fatal_shard=2)
        with pytest.warns(UserWarning, match="a worker was lost"):
            assert translator.translate(english[:150], "ta") == translations
        done = batches("cluster.log")
        kept = [batch for batch in done if not batch["lost"]]
        assert len(done) - len(kept) == 1 and {batch["node"] for batch in kept} == set(gpus_by_node)
        assert sorted(b["rows"] for b in kept) == sorted(b["rows"] for b in batches("alone.log"))
        assert set(Counter(row for batch in kept for row in batch["rows"]).values()) == {1}

    assert not capsys.readouterr().out
    monkeypatch.undo()
    monkeypatch.setenv("TAMILBENCH_CACHE", str(tmp_path / "driver"))
    assert translator.translate(english[:150], "ta") == translations and batches("cluster.log") == done


@given(st.lists(st.integers(0, 40), max_size=60), st.integers(1, 100), st.integers(1, 5))
def test_a_run_of_batches_falls_into_the_same_batches_again(lengths, max_tokens, size):
    batches = token_batches(lengths, max_tokens)
    for start in range(0, len(batches), size):
        shard = [row for rows in batches[start : start + size] for row in rows]
        again = token_batches([lengths[row] for row in shard], max_tokens)
        assert [[shard[n] for n in rows] for rows in again] == batches[start : start + size]


@pytest.mark.parametrize(
    ("nodes", "options", "workers_cpus_gpus"),
    [
        ([{"CPU": 8}, {"CPU": 16}, {}], {}, (3, 8, 0)),
        ([{"CPU": 8}, {"CPU": 16}], {"cpus_per_worker": 2, "workers": 5}, (5, 2, 0)),
        ([{"CPU": 2}, {"CPU": 32, "GPU": 4}, {"CPU": 16, "GPU": 1}], {}, (5, 8, 1)),
    ],
)
def test_a_worker_takes_a_whole_gpu_where_there_is_one(nodes, options, workers_cpus_gpus):
    assert lay_out(nodes, ClusterSettings(**options)) == workers_cpus_gpus
    with pytest.raises(InputError, match="offers a worker's 64 CPUs"):
        lay_out(nodes, ClusterSettings(cpus_per_worker=64))


def test_without_an_address_nothing_heavy_is_imported():
    program = (
        "import sys; from tamil_compute.cluster import *\n"
        "with connected(ClusterSettings()): assert list(at_once(on_worker, [int, str])) == [0, '']\n"
        "assert not {'ray', 'torch', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("address", ["auto", "localhost", "ray://localhost:10001", "localhost:99999", ":1"])
def test_an_address_is_a_host_and_a_port(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        ClusterSettings(address=address)


def test_a_port_that_another_program_holds_is_one_line(monkeypatch):
    monkeypatch.setattr(connection, "_TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = ClusterSettings(address=f"127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match="no Ray cluster answers"), connected(settings):
            pass


def test_an_address_without_a_cluster_or_without_ray_is_one_line(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = ClusterSettings(address=f"127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(InputError, match=r"^no Ray cluster answers at 127.*$"), connected(settings):
            pass
        monkeypatch.setattr(connection, "find_spec", lambda name: None)
        with pytest.raises(InputError, match=r"install .*tamil-compute\[ray\]$"), connected(settings):
            pass
