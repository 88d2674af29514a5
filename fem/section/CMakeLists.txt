foucault_library(fem_section PUBLIC foucault::fem_core PRIVATE foucault::dealii ${GSL_LIBRARY} gmp mpfr)
