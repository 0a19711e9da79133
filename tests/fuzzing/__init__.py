"""Mutated input must give a result or an InputError, and nothing else."""
