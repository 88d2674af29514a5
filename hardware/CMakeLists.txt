foucault_library(hardware PUBLIC foucault::signals foucault::inspection)
