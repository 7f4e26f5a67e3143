"""Finds the hits for a query: parse it into readings, then scope, match and rank."""
