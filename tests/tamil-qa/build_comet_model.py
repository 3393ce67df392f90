"""Runs in COMET's environment: saves a real RegressionMetric on a tiny, untrained XLM-R."""

import sys
from pathlib import Path

import pytorch_lightning
import torch
import transformers
import yaml
from comet.models import RegressionMetric

real, folder = sys.argv[1], Path(sys.argv[2])
torch.manual_seed(0)
encoder = str(folder.with_name("encoder"))
shape = {"hidden_size": 24, "intermediate_size": 24, "num_hidden_layers": 1}
transformers.XLMRobertaModel(transformers.AutoConfig.from_pretrained(real, **shape)).save_pretrained(encoder)
transformers.AutoTokenizer.from_pretrained(real).save_pretrained(encoder)
model = RegressionMetric(pretrained_model=encoder, hidden_sizes=[32])
(folder / "checkpoints").mkdir(parents=True)
saved = {"state_dict": model.state_dict(), "hyper_parameters": dict(model.hparams)}
torch.save(
    saved | {"pytorch-lightning_version": pytorch_lightning.__version__},
    folder / "checkpoints" / "model.ckpt",
)
(folder / "hparams.yaml").write_text(yaml.safe_dump(dict(model.hparams)))
