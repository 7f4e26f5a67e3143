"""Plumbing that every folder may use: errors, limits, YAML, XPath and entry points."""
