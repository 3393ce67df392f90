"""One quality score for a translation, fitted to human ratings."""
