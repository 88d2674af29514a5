foucault_library(fem_core PUBLIC foucault::inspection)
