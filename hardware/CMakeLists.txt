foucault_library(hardware PUBLIC foucault::signals foucault::inspection)
# The kernel's terminal header, which it needs, clashes with the C library's.
set_source_files_properties(drivers/baud_rate.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
