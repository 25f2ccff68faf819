add_subdirectory(proofs)
