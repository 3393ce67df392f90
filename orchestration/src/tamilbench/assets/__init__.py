"""The assets, one module for each part of the graph. Logic belongs in the packages."""
