"""nbgrader's settings for a course taught with Stackbook."""

from traitlets.config import get_config

c = get_config()

# What stands in place of a solution. This comment is valid in C and in GNU assembly.
c.ClearSolutions.code_stub = {"c": "/* YOUR CODE HERE */", "asm": "/* YOUR CODE HERE */"}
