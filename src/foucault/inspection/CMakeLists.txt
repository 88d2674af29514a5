foucault_library(inspection PUBLIC foucault::support)
