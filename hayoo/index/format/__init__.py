"""The files of an index, and the rules that their writers and readers share."""
