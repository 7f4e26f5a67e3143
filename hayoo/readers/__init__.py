"""Turns each kind of input into virtual documents, and reads the entries from those."""
