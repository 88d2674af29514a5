include(${PROJECT_SOURCE_DIR}/cmake/dealii.cmake)

# Complex products without the checks for infinities that C requires, which halve their speed.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)

foreach(part core probe drives section nonlinear plate solid crack)
  add_subdirectory(${part})
endforeach()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX GLOBAL)

foucault_library(fem PUBLIC foucault::fem_core foucault::fem_drives foucault::signals PRIVATE foucault::fem_section foucault::fem_nonlinear foucault::fem_plate foucault::fem_solid MPI::MPI_CXX)

find_package(VTK 9.1 REQUIRED COMPONENTS FiltersCore IOXML GLOBAL)
target_link_libraries(foucault_fem PRIVATE VTK::FiltersCore VTK::IOXML)
target_compile_definitions(foucault_fem PRIVATE FOUCAULT_VERSION="${PROJECT_VERSION}")
