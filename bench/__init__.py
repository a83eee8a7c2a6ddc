"""Measures Stackbook beside its peers: see docs/performance.md."""
