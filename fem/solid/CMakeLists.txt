foucault_library(fem_solid PUBLIC foucault::fem_core
  PRIVATE foucault::fem_section foucault::fem_plate foucault::dense foucault::dealii gmp metis mpfr)
