add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-math-errno)
# Two false alarms of GCC 12: one takes the sources of a unity build for headers, and the other fires
# inside std::string (GCC bug 105329).
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-restrict>")
add_link_options(LINKER:--as-needed)

# foucault_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes foucault::NAME from the sources in the calling folder, and in those of its subfolders that are not
# libraries themselves.
function(foucault_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc */*.cc)
  file(GLOB sublibraries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  foreach(sublibrary IN LISTS sublibraries)
    cmake_path(GET sublibrary PARENT_PATH folder)
    file(GLOB foreign_sources ${folder}/*.cc)
    list(REMOVE_ITEM sources ${foreign_sources})
  endforeach()
  add_library(foucault_${name} STATIC ${sources})
  add_library(foucault::${name} ALIAS foucault_${name})
  set_target_properties(foucault_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(foucault_${name} PUBLIC cxx_std_20)
  target_include_directories(foucault_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(foucault_${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY FOUCAULT_LIBRARIES foucault_${name})
endfunction()
