class Labelled:
    """Anything whose rows have labels."""

    def describe(self):
        """Sum up each column."""


class Frame(Labelled):
    """Rows and columns."""

    def groupby(self, column):
        """Gather the rows that agree in a column."""

    def get(self, column):
        """Return one column."""
