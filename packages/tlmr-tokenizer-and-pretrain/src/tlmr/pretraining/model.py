"""TLMR as a plain transformers model: DeBERTa-v3's architecture with a masked-LM head."""

from typing import Any

import numpy as np
import torch
import transformers

from tlmr.pretraining.settings import Pretraining


def new_model(settings: Pretraining, token_counts: np.ndarray) -> Any:
    config = transformers.DebertaV2Config(
        vocab_size=len(token_counts),
        num_hidden_layers=settings.layers,
        hidden_size=settings.width,
        pooler_hidden_size=settings.width,
        intermediate_size=4 * settings.width,
        num_attention_heads=settings.heads,
        hidden_dropout_prob=settings.dropout,
        attention_probs_dropout_prob=settings.dropout,
        # BERT's 0.02 at a width of 768; narrower models stall for long at that scale.
        initializer_range=0.02 * (768 / settings.width) ** 0.5,
        # Without `pos_att_type` the relative embeddings exist but get no gradient.
        relative_attention=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        position_buckets=settings.sequence_tokens // 2,
        max_relative_positions=settings.sequence_tokens,
        # Only the legacy head can be untied.
        legacy=True,
        tie_word_embeddings=False,
    )
    torch.manual_seed(settings.seed)
    model = transformers.DebertaV2ForMaskedLM(config)
    head = model.cls.predictions
    head.bias.requires_grad_(False)  # unused once untied
    # Starting from the tokens' frequencies saves the steps that would only learn them.
    head.decoder.bias.data.copy_(torch.from_numpy(unigram_log_probabilities(token_counts)))
    return model


def unigram_log_probabilities(token_counts: np.ndarray) -> np.ndarray:
    return np.log((token_counts + 1) / (token_counts + 1).sum())
