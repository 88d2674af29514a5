foucault_library(study PUBLIC foucault::fem foucault::hardware foucault::inverse foucault::outline foucault::report
  foucault::indications
  PRIVATE foucault::fem_crack)
