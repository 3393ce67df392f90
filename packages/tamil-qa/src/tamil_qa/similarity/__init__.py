"""Cross-lingual similarity with LaBSE, or any model in its layout."""
