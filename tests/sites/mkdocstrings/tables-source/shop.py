"""Carts."""

from collections.abc import Iterator


class Cart:
    """Holds what is bought.

    Args:
        size (int): How much it holds.
    """

    def __init__(self, size: int) -> None:
        """Make one."""

    def weigh(self, x: int, y: float | None = None, *args: int, **kwargs: str) -> "list[Cart]":
        """Weigh it.

        Args:
            x: The first.
            y: The second.
            *args: More of them.
            **kwargs: Their labels.

        Returns:
            The heavier carts.

        Raises:
            ValueError: If it is empty.
        """


def total(cart: Cart) -> float:
    """Add the prices up.

    Args:
        cart: What is bought.

    Returns:
        amount: The sum.
    """


def halves(cart: Cart) -> tuple[int, str]:
    """Share a cart out.

    Returns:
        The number of items.
        Their label.
    """


def items(cart: Cart) -> Iterator[str]:
    """Go through a cart.

    Yields:
        Each item.
    """
