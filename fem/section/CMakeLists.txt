foucault_library(fem_section PUBLIC foucault::fem_core PRIVATE foucault::dealii ${GSL_LIBRARY} gmp mpfr)
target_compile_options(foucault_fem_section PRIVATE -fopenmp-simd)
