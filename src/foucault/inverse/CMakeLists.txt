foucault_library(inverse
  PUBLIC foucault::inspection foucault::signals foucault::learning nlohmann_json::nlohmann_json)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/fit/CMakeLists.txt)
  add_subdirectory(fit)
endif()
