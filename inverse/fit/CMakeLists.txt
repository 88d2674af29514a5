# A library of its own, so that the commands that only use trained models never load Ceres.
find_package(Ceres 2.1 REQUIRED GLOBAL)

foucault_library(fit PUBLIC foucault::inspection foucault::signals Eigen3::Eigen PRIVATE foucault::dense Ceres::ceres)
