foucault_library(study PUBLIC foucault::fem foucault::hardware foucault::inverse foucault::fit foucault::report)
