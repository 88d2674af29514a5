# Only the library itself: GSL's CMake target brings a slow CBLAS that would shadow OpenBLAS.
find_package(GSL REQUIRED)

foucault_library(fem_core PUBLIC foucault::inspection foucault::dense openblas PRIVATE ${GSL_LIBRARY})
