"""Human evaluation and corrections (Table 4 of the paper)."""
