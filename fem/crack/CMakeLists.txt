foucault_library(fem_crack PUBLIC foucault::fem_core PRIVATE foucault::fem_plate foucault::dense)
