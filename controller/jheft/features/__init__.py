"""Feature maps: which code belongs to which feature."""
