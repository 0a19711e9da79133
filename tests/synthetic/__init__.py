"""Seeded generators of annotation, for the tests and the benchmarks."""
