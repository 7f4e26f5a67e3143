def weigh(x, y=1.0, *args, **kwargs):
    """Weigh a cart.

    Args:
        x (int): The first.
        y (float, optional): The second.
        *args (int): More of them.
        **kwargs (str): Their labels.

    Returns:
        bool: Whether it is heavy.
    """


def label(text):
    """Write a label.

    Args:
        text (list(str) or None): What it says.
    """


def pack(width, height, *, tight=False):
    """Pack a box.

    Parameters
    ----------
    width, height : int, default 1
        Its size.

    Other Parameters
    ----------------
    tight : bool, optional
        Whether to leave no gaps.
    """


def price(item, *, rounded=True):
    """Look a price up.

    Args:
        item (:obj:`str`, optional): What is bought.

    Keyword Args:
        rounded (bool): Whether to drop the pence.
    """
