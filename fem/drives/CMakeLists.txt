foucault_library(fem_drives PUBLIC foucault::fem_core)
