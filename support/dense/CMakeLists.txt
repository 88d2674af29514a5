# A library of its own, so that programs that only read files never load the BLAS.
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)

foucault_library(dense PUBLIC foucault::support Eigen3::Eigen PRIVATE lapacke PkgConfig::OpenBLAS)
