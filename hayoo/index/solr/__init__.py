"""Publishes a generation to SolrCloud, and searches it there."""
