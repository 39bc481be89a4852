"""The observe, decide, record loop."""
