find_package(GSL REQUIRED GLOBAL)

foucault_library(fem_core PUBLIC foucault::inspection Eigen3::Eigen openblas PRIVATE GSL::gsl)
