"""Masked-LM pretraining; needs the `pretrain` extra."""
