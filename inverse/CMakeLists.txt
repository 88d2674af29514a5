foucault_library(inverse
  PUBLIC foucault::inspection foucault::signals foucault::learning nlohmann_json::nlohmann_json)

add_subdirectory(fit)
add_subdirectory(outline)
