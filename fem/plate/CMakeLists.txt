foucault_library(fem_plate PUBLIC foucault::fem_probe PRIVATE foucault::dealii)
target_compile_options(foucault_fem_plate PRIVATE -fopenmp-simd)
