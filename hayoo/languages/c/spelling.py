"""A C heading is written as C++ writes it."""

from hayoo.languages.cpp.spelling import spell as spell
