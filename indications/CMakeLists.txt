foucault_library(indications PUBLIC foucault::inverse foucault::report)
