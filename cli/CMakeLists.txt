find_package(Boost REQUIRED COMPONENTS program_options)

# Two programs, so that commands that solve nothing never load the finite-element libraries:
# foucault hands the commands in solver/ over to foucault-solver.
file(GLOB shared_sources CONFIGURE_DEPENDS *.cc)
add_library(foucault_cli STATIC ${shared_sources})
target_link_libraries(foucault_cli PUBLIC foucault::hardware PRIVATE foucault::report Boost::program_options nlohmann_json::nlohmann_json)
target_compile_definitions(foucault_cli PRIVATE FOUCAULT_VERSION="${PROJECT_VERSION}")

file(GLOB solver_sources CONFIGURE_DEPENDS solver/*.cc)
add_executable(foucault-solver ${solver_sources})
target_link_libraries(foucault-solver PRIVATE
  foucault_cli
  foucault::fem
  foucault::study
)

file(GLOB light_sources CONFIGURE_DEPENDS light/*.cc)
add_executable(foucault-light ${light_sources})
set_target_properties(foucault-light PROPERTIES OUTPUT_NAME foucault)
target_link_libraries(foucault-light PRIVATE
  foucault_cli
  foucault::signals
  foucault::report
  foucault::hardware
  foucault::inspection
)
# Linked statically, OpenBLAS adds no time to the start; see light/blas_threads.cc.
find_library(OPENBLAS_ARCHIVE libopenblas.a HINTS ${OpenBLAS_LIBRARY_DIRS} REQUIRED)
find_library(LAPACKE_ARCHIVE liblapacke.a REQUIRED)
target_link_libraries(foucault-light PRIVATE
  foucault::inverse foucault::learning foucault::dense ${LAPACKE_ARCHIVE} ${OPENBLAS_ARCHIVE} gfortran)

# The starter scenarios and the completion script are compiled in.
foreach(asset planar.toml tube.toml plate.toml completion.bash)
  cmake_path(GET asset STEM name)
  file(READ assets/${asset} ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/${asset})
endforeach()
configure_file(assets/assets.h.in include/foucault/cli/assets.h @ONLY)
target_include_directories(foucault-light PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)

add_custom_target(programs DEPENDS foucault-light foucault-solver)
