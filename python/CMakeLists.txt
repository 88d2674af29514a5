# Debian's own Python, which sees Debian's NumPy, unless another is named.
if(NOT DEFINED Python3_EXECUTABLE)
  set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that the module is for")
endif()
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h REQUIRED)

# With this folder of the build on PYTHONPATH, the module can be used where it is.
set(package ${CMAKE_CURRENT_BINARY_DIR}/foucault)
file(GLOB python_files CONFIGURE_DEPENDS foucault/*.py foucault/*.pyi foucault/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS python_files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

# A module has an OpenBLAS of its own, hidden, so that keeping it to one thread leaves NumPy's alone. The group
# makes it serve all our libraries before a shared one can.
get_property(libraries GLOBAL PROPERTY FOUCAULT_LIBRARIES)
list(TRANSFORM libraries REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
set(with_own_blas -Wl,--start-group ${archives} ${FOUCAULT_STATIC_BLAS} -Wl,--end-group)
set(blas_settings ${PROJECT_SOURCE_DIR}/cmake/blas_settings.cc)

# Two modules, as there are two programs: only _solver loads the finite-element libraries.
foreach(name core solver)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cc)
  Python3_add_library(python_${name} MODULE WITH_SOABI ${sources} ${blas_settings})
  set_target_properties(python_${name} PROPERTIES
    OUTPUT_NAME _${name} LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
  target_include_directories(python_${name} SYSTEM PRIVATE ${PYBIND11_INCLUDE_DIR})
  target_compile_definitions(python_${name} PRIVATE FOUCAULT_VERSION="${PROJECT_VERSION}")
  # The work is done in the libraries, so this code is barely optimised, to compile quickly.
  target_compile_options(python_${name} PRIVATE -O1)
  target_link_libraries(python_${name} PRIVATE ${with_own_blas})
  target_link_options(python_${name} PRIVATE LINKER:--exclude-libs,ALL)
  add_dependencies(python_${name} ${libraries})
  add_dependencies(programs python_${name})
endforeach()
target_link_libraries(python_core PRIVATE foucault::jobs)
target_link_libraries(python_solver PRIVATE foucault::solving_jobs)

# The C++ side of bench/python_module.py, linked as the module is.
add_executable(bench_warm_solves EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/warm_solves.cc ${blas_settings})
target_link_libraries(bench_warm_solves PRIVATE ${with_own_blas} foucault::fem)
add_dependencies(bench_warm_solves ${libraries})

# Where a Python looks under a prefix, which is known only when installing. Debian's has folders of its own.
set(release python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR})
install(CODE "
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr/?$\")
    set(python_folder lib/python3/dist-packages)
  elseif(CMAKE_INSTALL_PREFIX MATCHES \"^/usr/local/?$\")
    set(python_folder lib/${release}/dist-packages)
  else()
    set(python_folder lib/${release}/site-packages)
  endif()" COMPONENT python)
install(TARGETS python_core python_solver DESTINATION "\${python_folder}/foucault" COMPONENT python)
install(FILES ${python_files} DESTINATION "\${python_folder}/foucault" COMPONENT python)

math(EXPR next_minor "${Python3_VERSION_MINOR} + 1")
set(python_depends "python3 (>= 3.${Python3_VERSION_MINOR}), python3 (<< 3.${next_minor})" PARENT_SCOPE)
