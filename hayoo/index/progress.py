"""How a build reports what it is doing."""


class Progress:
    """This one keeps quiet."""

    def stage(self, name: str, total: int = 0, unit: str = "") -> None:
        pass

    def advance(self, amount: int) -> None:
        pass
