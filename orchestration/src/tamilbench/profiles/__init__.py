"""Profiles: the settings of a run. The built-in ones are the TOML files here."""
