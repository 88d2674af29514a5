# A library of its own, so that the other jobs never load the finite-element libraries.
foucault_library(solving_jobs PUBLIC foucault::jobs foucault::study)
