find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)
find_library(SVM_LIBRARY svm REQUIRED)

foucault_library(learning PUBLIC foucault::support Eigen3::Eigen PRIVATE PkgConfig::OpenBLAS ${SVM_LIBRARY})
target_compile_options(foucault_learning PRIVATE -fopenmp-simd -fno-trapping-math)
