find_package(tomlplusplus REQUIRED GLOBAL)
find_package(muparser REQUIRED GLOBAL)
find_package(Boost REQUIRED)

foucault_library(inspection PUBLIC foucault::support PRIVATE muparser::muparser foucault::learning foucault::signals tomlplusplus::tomlplusplus $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
