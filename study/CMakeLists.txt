foucault_library(study PUBLIC foucault::fem foucault::hardware foucault::inverse foucault::outline foucault::report
  PRIVATE foucault::fem_crack)
