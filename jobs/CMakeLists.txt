foucault_library(jobs
  PUBLIC foucault::hardware foucault::inverse foucault::report PRIVATE foucault::indications foucault::detection)

add_subdirectory(solving)
