"""Runs in COMET's environment: saves a real RegressionMetric on an encoder, with an untrained head."""

import sys
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet.models import RegressionMetric

encoder, folder = sys.argv[1], Path(sys.argv[2])
torch.manual_seed(0)
model = RegressionMetric(pretrained_model=encoder, hidden_sizes=[32])
(folder / "checkpoints").mkdir(parents=True)
saved = {"state_dict": model.state_dict(), "hyper_parameters": dict(model.hparams)}
torch.save(
    saved | {"pytorch-lightning_version": pytorch_lightning.__version__},
    folder / "checkpoints" / "model.ckpt",
)
(folder / "hparams.yaml").write_text(yaml.safe_dump(dict(model.hparams)))
