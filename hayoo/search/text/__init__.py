"""Matches and ranks words, in the text index."""
