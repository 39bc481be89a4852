"""Views of a run file."""
