find_path(VEGA_DIR vega-view.min.js PATHS /usr/share/javascript/vega REQUIRED)

foucault_library(report PUBLIC foucault::inspection foucault::signals
                        PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The style, the scripts and Vega are compiled in, so that reports need no files beside the program.
file(GLOB assets CONFIGURE_DEPENDS assets/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)
add_custom_command(OUTPUT ${embedded} DEPENDS ${assets} embed.cmake
  COMMAND ${CMAKE_COMMAND} -DVEGA_DIR=${VEGA_DIR} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
target_sources(foucault_report PRIVATE ${embedded})
target_compile_options(foucault_report PRIVATE -Wno-overlength-strings)
