find_package(Boost REQUIRED COMPONENTS program_options)

# Two programs, so that commands that solve nothing never load the finite-element libraries:
# foucault hands the commands in solver/ over to foucault-solver.
file(GLOB shared_sources CONFIGURE_DEPENDS *.cc)
add_library(foucault_cli STATIC ${shared_sources})
target_link_libraries(foucault_cli PUBLIC foucault::jobs PRIVATE Boost::program_options)
target_compile_definitions(foucault_cli PRIVATE FOUCAULT_VERSION="${PROJECT_VERSION}")

file(GLOB solver_sources CONFIGURE_DEPENDS solver/*.cc)
add_executable(foucault-solver ${solver_sources})
target_link_libraries(foucault-solver PRIVATE foucault_cli foucault::solving_jobs)

file(GLOB light_sources CONFIGURE_DEPENDS light/*.cc)
add_executable(foucault-light ${light_sources})
set_target_properties(foucault-light PROPERTIES OUTPUT_NAME foucault)
# Linked statically, OpenBLAS adds no time to the start.
target_sources(foucault-light PRIVATE ${PROJECT_SOURCE_DIR}/cmake/blas_settings.cc)
target_link_libraries(foucault-light PRIVATE
  foucault_cli foucault::jobs foucault::indications foucault::detection foucault::inverse foucault::learning foucault::dense
  ${FOUCAULT_STATIC_BLAS})

# The starter scenarios and the completion script are compiled in. A starter's first line is its summary.
function(compile_in variable folder)
  foreach(name IN LISTS ARGN)
    file(READ assets/${folder}/${name}.toml text)
    string(REGEX MATCH "[A-Z][^\n]*" summary "${text}")
    string(APPEND starters "Starter{\"${name}\", \"${summary}\", R\"asset(${text})asset\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/${folder}/${name}.toml)
  endforeach()
  set(${variable} "${starters}" PARENT_SCOPE)
endfunction()
compile_in(geometry_starters geometries planar tube plate)
compile_in(job_starters jobs
  crack fastener bolt-hole corrosion heat-exchanger remote-field bar pulsed conductivity coating probe-choice pod)
compile_in(probe_starters probes pencil cup-core reflection cross-wound bobbin array)
file(READ assets/completion.bash completion)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/completion.bash)
configure_file(assets/assets.h.in include/foucault/cli/assets.h @ONLY)
target_include_directories(foucault-light PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)

add_custom_target(programs DEPENDS foucault-light foucault-solver)
