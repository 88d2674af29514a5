# find_package(foucault) gives one target for each folder of the sources: foucault::fem, foucault::inverse...
# They are static libraries, so what they were built on is found here too.
include(CMakeFindDependencyMacro)
enable_language(C)  # the searches for MPI and BLAS compile C

foreach(package fmt TBB Eigen3 nlohmann_json tomlplusplus muparser Ceres PkgConfig)
  find_dependency(${package})
endforeach()
set(MPI_CXX_SKIP_MPICXX ON)
find_dependency(MPI COMPONENTS CXX)
find_dependency(VTK COMPONENTS FiltersCore IOXML)
pkg_check_modules(OpenBLAS REQUIRED QUIET IMPORTED_TARGET openblas)
include(${CMAKE_CURRENT_LIST_DIR}/serial_hdf5.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/dealii.cmake)

include(${CMAKE_CURRENT_LIST_DIR}/foucault-targets.cmake)
