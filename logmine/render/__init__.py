"""Results as people and programs read them.

A view turns a result into a `Document`, which the terminal, Markdown and HTML back ends lay out.
JSON and CSV are written straight from the result.
"""
