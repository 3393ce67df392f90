"""Dagster assets that build a Tamil paraphrase benchmark and rank encoders on it."""
