# What `cmake --install` and the Debian package hold. The report's style and scripts are in the programs.
include(CMakePackageConfigHelpers)

# foucault looks for foucault-solver in its own folder.
install(TARGETS foucault-light foucault-solver)
install(DIRECTORY scenarios examples DESTINATION ${CMAKE_INSTALL_DATADIR}/foucault)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY results DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES cli/assets/completion.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME foucault)

get_property(libraries GLOBAL PROPERTY FOUCAULT_LIBRARIES)
add_dependencies(programs ${libraries})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/foucault)
install(TARGETS ${libraries} EXPORT foucault-targets)
install(EXPORT foucault-targets NAMESPACE foucault:: DESTINATION ${package_folder})
install(DIRECTORY ${library_folders} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/foucault
  FILES_MATCHING PATTERN *.h PATTERN assets EXCLUDE PATTERN hdf5_handle.h EXCLUDE)
write_basic_package_version_file(foucault-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/foucault-config.cmake cmake/dealii.cmake cmake/serial_hdf5.cmake
  ${PROJECT_BINARY_DIR}/foucault-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The foucault project")
set(CPACK_PACKAGE_DESCRIPTION "Simulates eddy-current inspections with finite elements, learns to find and size
defects, fits models to real scans and compares simulation with measurement.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(FOUCAULT_PYTHON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "${python_depends}, python3-numpy, python3-pandas, python3-tomli-w, python3-xarray")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-sklearn)
endif()
# The packages of the build are needed only to link a program of one's own against the libraries.
file(STRINGS scripts/packages.txt suggested REGEX "^build .*-dev$")
list(TRANSFORM suggested REPLACE "^build " "")
list(APPEND suggested openmpi-bin python3-h5netcdf python3-h5py)
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
