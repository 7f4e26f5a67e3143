"""Finds the pages of a documentation site."""
