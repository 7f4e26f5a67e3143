"""Presents what a search found. The command line and the server share all of it."""
