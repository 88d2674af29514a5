foucault_library(hardware PUBLIC foucault::signals foucault::inspection)

file(GLOB part_sources CONFIGURE_DEPENDS */*.cc)
target_sources(foucault_hardware PRIVATE ${part_sources})
