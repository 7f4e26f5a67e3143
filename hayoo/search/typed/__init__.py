"""Matches and ranks types, in the type indexes."""
