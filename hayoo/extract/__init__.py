"""Turns a page into entries, through a chain of tree transforms."""
