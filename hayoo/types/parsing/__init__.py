"""The parts that each language builds its grammar from."""
