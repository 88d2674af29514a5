# foucault::hdf5: the serial HDF5 C library. Programs link it statically, as the shared one loads thirty network
# libraries that we never call, which would cost a quick command most of its time. A shared library, such as the
# Python module, cannot: Debian's archive is not built for that.
if(NOT TARGET foucault::hdf5)
  find_path(FOUCAULT_HDF5_INCLUDE_DIR hdf5_hl.h PATH_SUFFIXES hdf5/serial REQUIRED)
  find_library(FOUCAULT_HDF5_LIBRARY NAMES libhdf5_serial.a hdf5 REQUIRED)
  find_library(FOUCAULT_HDF5_HL_LIBRARY NAMES libhdf5_serial_hl.a hdf5_hl REQUIRED)
  find_library(FOUCAULT_HDF5_SHARED NAMES hdf5_serial hdf5 REQUIRED)
  find_library(FOUCAULT_HDF5_HL_SHARED NAMES hdf5_serial_hl hdf5_hl REQUIRED)
  add_library(foucault::hdf5 INTERFACE IMPORTED GLOBAL)
  target_include_directories(foucault::hdf5 INTERFACE ${FOUCAULT_HDF5_INCLUDE_DIR})
  block()
    set(in_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
    target_link_libraries(foucault::hdf5 INTERFACE
      $<IF:${in_program},${FOUCAULT_HDF5_HL_LIBRARY},${FOUCAULT_HDF5_HL_SHARED}>
      $<IF:${in_program},${FOUCAULT_HDF5_LIBRARY},${FOUCAULT_HDF5_SHARED}> sz z ${CMAKE_DL_LIBS})
    # deal.II loads the MPI build of HDF5, which must not see ours. The shared ones differ in their symbols' versions.
    target_link_options(foucault::hdf5 INTERFACE LINKER:--exclude-libs,libhdf5_serial.a:libhdf5_serial_hl.a)
    # From 1.14 on, HDF5 names its driver for Amazon S3 in a table, which would bring those libraries back.
    target_link_options(foucault::hdf5 INTERFACE $<${in_program}:LINKER:--defsym=H5FD_ros3_init=H5FD_sec2_init>)
  endblock()
endif()
