find_package(fmt REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)
find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
include(${PROJECT_SOURCE_DIR}/cmake/serial_hdf5.cmake)

foucault_library(support PUBLIC fmt::fmt PRIVATE TBB::tbb foucault::hdf5)

add_subdirectory(dense)
