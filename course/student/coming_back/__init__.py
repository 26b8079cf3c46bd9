"""Making any cell work in a new kernel, by first running the earlier cells that it needs."""
