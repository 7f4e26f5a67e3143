import sys

project = "Larder Tools"
version = release = "1.2.0"
master_doc = "index"
html_copy_source = False
html_use_index = False
html_domain_indices = False

# One build breaks its signatures over lines.
if "pydata" in sys.argv:
    maximum_signature_line_length = 10
