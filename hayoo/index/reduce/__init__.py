"""The second half of a build: parts are merged, ranked and written as a generation."""
