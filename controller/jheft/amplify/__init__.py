"""Virtual amplification: the ISL compiler, the judge of scans, and the gate."""
