# foucault::dealii. deal.II's own CMake macros and targets would put its compiler and linker flags on our
# targets, so take only its files.
if(NOT TARGET foucault::dealii)
  find_package(deal.II 9.4 REQUIRED)
  block()
    if(DEAL_II_PACKAGE_VERSION VERSION_LESS 9.5)
      set(folders ${DEAL_II_INCLUDE_DIRS})
      set(libraries ${DEAL_II_LIBRARIES_RELEASE})
    else()
      # One imported target for deal.II, and one for each library that it was built on.
      get_target_property(libraries ${DEAL_II_TARGET_RELEASE} LOCATION)
      get_target_property(parts ${DEAL_II_TARGET_RELEASE} INTERFACE_LINK_LIBRARIES)
      list(FILTER parts INCLUDE REGEX "^dealii::")
      set(folders "")
      foreach(part IN LISTS DEAL_II_TARGET_RELEASE parts)
        get_property(part_folders TARGET ${part} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
        get_property(part_libraries TARGET ${part} PROPERTY INTERFACE_LINK_LIBRARIES)
        list(APPEND folders ${part_folders})
        list(APPEND libraries ${part_libraries})
      endforeach()
      list(FILTER libraries EXCLUDE REGEX "^dealii::")
    endif()
    # Most of a program's start is the loader's search for 340,000 symbols, library by library in the order of
    # linking. Most are those of deal.II, Gmsh and Open CASCADE, so naming these first saves a fifth of it.
    set(searched_first "")
    foreach(library IN LISTS libraries)
      if(library MATCHES "^/.*/lib(deal|gmsh|TK)[^/]*\\.so[.0-9]*$" AND EXISTS ${library})
        string(APPEND searched_first ",${library}")
      endif()
    endforeach()
    # The inline functions that we use need only these of its hundred libraries.
    list(FILTER libraries INCLUDE REGEX "libdeal|libmpi|libtbb|teuchos|kokkos")
    list(REMOVE_DUPLICATES folders)
    add_library(foucault::dealii INTERFACE IMPORTED GLOBAL)
    set_target_properties(foucault::dealii PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${folders}" INTERFACE_LINK_LIBRARIES "${libraries}"
      INTERFACE_LINK_OPTIONS "-Wl,--push-state,--no-as-needed${searched_first},--pop-state")
  endblock()
endif()
