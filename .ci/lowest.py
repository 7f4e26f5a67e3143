"""Prints each of the product's dependencies, pinned to the oldest release that is allowed."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = (needs for name, needs in project["optional-dependencies"].items() if name != "dev")
for requirement in [*project["dependencies"], *(each for needs in extras for each in needs)]:
    if ">=" not in requirement:
        sys.exit(f"Give {requirement} a lowest version in pyproject.toml.")
    print(requirement.replace(">=", "=="))
