import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
project, release = "Tables", "1.4"
extensions = ["sphinx.ext.autodoc"]
html_use_index = html_domain_indices = html_copy_source = False
html_theme = "basic"
html_sidebars = {"**": []}
