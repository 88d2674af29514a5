cmake_minimum_required(VERSION 3.25)
project(foucault VERSION 0.1.0 DESCRIPTION "Eddy-current simulation, learning and measurement" LANGUAGES C CXX)

# Boost is found by its own CMake package, as CMake 3.30 has no module for it.
if(POLICY CMP0167)
  cmake_policy(SET CMP0167 NEW)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/library.cmake)

# In dependency order: a folder includes only those before it.
set(library_folders support signals learning inspection fem hardware inverse report indications detection study jobs)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/foucault)
foreach(folder IN LISTS library_folders ITEMS cli)
  # Headers are included as foucault/FOLDER/NAME.h, here as where they are installed.
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/include/foucault/${folder} SYMBOLIC)
  add_subdirectory(${folder})
endforeach()

option(FOUCAULT_PYTHON "Build the Python module" ON)
if(FOUCAULT_PYTHON)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/include/foucault/python SYMBOLIC)
  add_subdirectory(python)
endif()

include(cmake/install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
