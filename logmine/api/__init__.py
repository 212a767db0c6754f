"""The public functions and their results. They join the stages, and hold no analysis."""
