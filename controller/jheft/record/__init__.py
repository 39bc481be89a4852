"""The journal and the run file."""
