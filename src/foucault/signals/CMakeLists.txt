foucault_library(signals PUBLIC foucault::support)
