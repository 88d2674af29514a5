find_library(FOUCAULT_CSV_LIBRARY csv REQUIRED)

foucault_library(signals PUBLIC foucault::support PRIVATE ${FOUCAULT_CSV_LIBRARY})
