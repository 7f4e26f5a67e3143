"""The first half of a build: folders of pages become parts, and parts become sites."""
