foucault_library(fem_plate PUBLIC foucault::fem_core)
