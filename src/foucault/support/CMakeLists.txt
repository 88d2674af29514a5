find_package(fmt REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)
find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)

foucault_library(support PUBLIC fmt::fmt PRIVATE TBB::tbb)
