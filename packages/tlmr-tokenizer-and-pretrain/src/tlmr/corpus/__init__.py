"""From raw text to a corpus worth learning from."""
