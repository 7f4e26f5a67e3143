"""A polite crawler whose state outlives it."""
