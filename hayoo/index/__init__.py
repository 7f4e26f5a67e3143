"""Builds generations of an index, and reads them."""
