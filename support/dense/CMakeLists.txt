# A library of its own, so that programs that only read files never load the BLAS.
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)

foucault_library(dense PUBLIC foucault::support Eigen3::Eigen PRIVATE lapacke PkgConfig::OpenBLAS)

# For a program or a module that links them statically, with cmake/blas_settings.cc.
find_library(OPENBLAS_ARCHIVE libopenblas.a HINTS ${OpenBLAS_LIBRARY_DIRS} REQUIRED)
find_library(LAPACKE_ARCHIVE liblapacke.a REQUIRED)
set(FOUCAULT_STATIC_BLAS ${LAPACKE_ARCHIVE} ${OPENBLAS_ARCHIVE} gfortran CACHE INTERNAL "")
