foucault_library(detection PUBLIC foucault::inverse foucault::report)
