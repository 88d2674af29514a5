# Only the library itself: GSL's CMake target brings a slow CBLAS that would shadow OpenBLAS.
find_package(GSL REQUIRED)

foucault_library(fem_core PUBLIC foucault::inspection Eigen3::Eigen openblas PRIVATE ${GSL_LIBRARY})
