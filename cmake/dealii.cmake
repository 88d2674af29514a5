# foucault::dealii. deal.II's own CMake macros would put its compiler flags on our targets, so take only its files.
if(NOT TARGET foucault::dealii)
  find_package(deal.II 9.4 REQUIRED)
  add_library(foucault::dealii INTERFACE IMPORTED GLOBAL)
  list(FILTER DEAL_II_LIBRARIES_RELEASE INCLUDE REGEX "libdeal|libmpi|libtbb|teuchos|kokkos")
  set_target_properties(foucault::dealii PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${DEAL_II_INCLUDE_DIRS}"
    INTERFACE_LINK_LIBRARIES "${DEAL_II_LIBRARIES_RELEASE}")
endif()
