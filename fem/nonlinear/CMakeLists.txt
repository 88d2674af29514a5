foucault_library(fem_nonlinear PUBLIC foucault::fem_core PRIVATE foucault::fem_section foucault::dealii)
# The functions that pass wide vectors are always inlined, so their calling convention does not matter.
target_compile_options(foucault_fem_nonlinear PRIVATE -Wno-psabi)
