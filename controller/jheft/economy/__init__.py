"""Heap strategies and yield. Pure logic: no I/O."""
