import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

# Only a manual with this name has built-ins.
project = "Python"
version = release = "3.0"
extensions = ["sphinx.ext.autodoc"]
html_copy_source = html_use_index = html_domain_indices = False
