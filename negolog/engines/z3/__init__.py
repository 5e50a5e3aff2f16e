"""Z3, for proofs and for searches over several numbers."""
