foucault_library(fem_probe PUBLIC foucault::fem_core)
target_compile_options(foucault_fem_probe PRIVATE -fopenmp-simd)
