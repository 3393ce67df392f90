"""Rule checks that name what is wrong with a translation."""
