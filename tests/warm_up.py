"""Work that most commands would repeat. The process that they are forked from does it once."""

from snakehall.course.known_code import find_class_copies

find_class_copies({})
