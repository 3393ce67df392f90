"""What every package that runs a model shares. Import from its modules; most of them need torch."""
