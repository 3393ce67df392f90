"""The BPE tokenizer. Nothing here imports torch."""
