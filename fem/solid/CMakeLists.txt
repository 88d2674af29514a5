find_path(CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse REQUIRED)

foucault_library(fem_solid PUBLIC foucault::fem_core
  PRIVATE foucault::fem_section foucault::fem_plate foucault::dense foucault::dealii cholmod metis gomp gmp mpfr)
target_include_directories(foucault_fem_solid SYSTEM PRIVATE ${CHOLMOD_INCLUDE_DIR})
