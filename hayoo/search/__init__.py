"""Parses a query, matches it and ranks the hits."""
