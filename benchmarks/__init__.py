"""Workloads and the harness that measures heap policies on them."""
