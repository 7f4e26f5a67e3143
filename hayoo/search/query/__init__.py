"""Parses a query into its filters and the ways in which it can be read."""
