"""Reads HTML pages, through the chains of tree transforms that are written in YAML."""
