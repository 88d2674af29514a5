foucault_library(outline PUBLIC foucault::fit PRIVATE foucault::dense)
