find_package(Catch2 REQUIRED)

add_library(test_harness STATIC harness.cc)
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_harness PUBLIC Catch2::Catch2WithMain foucault::support)
target_compile_definitions(test_harness PRIVATE FOUCAULT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# A folder named after a library tests it. Test code is barely optimised, to compile quickly.
get_property(libraries GLOBAL PROPERTY FOUCAULT_LIBRARIES)
foreach(library IN LISTS libraries)
  string(REPLACE foucault_ "" folder ${library})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(sources)
    add_executable(test_${folder} ${sources})
    set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(test_${folder} PRIVATE -O1)
    target_link_libraries(test_${folder} PRIVATE ${library} test_harness)
    add_test(NAME ${folder} COMMAND test_${folder})
    set_tests_properties(${folder} PROPERTIES
      SKIP_REGULAR_EXPRESSION "Skipped a test case: .*(All tests passed|assertions: - none -)")
  endif()
endforeach()
target_link_libraries(test_fem_plate PRIVATE foucault::dealii)

# The commands are tested from outside, as users run them.
function(add_command_test name path selection)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider ${path} -m ${selection})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "FOUCAULT=$<TARGET_FILE:foucault-light>;SKIP_RETURN_CODE=77" SKIP_RETURN_CODE 77)
endfunction()

file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS command_tests)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_command_test(${name} ${file} "not third_party")
endforeach()
if(FOUCAULT_PYTHON)
  file(GLOB module_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS module_tests)
    get_filename_component(name ${file} NAME_WE)
    string(REPLACE test_ python_ name ${name})
    add_command_test(${name} ${file} "not third_party")
  endforeach()
endif()
# Most users lack these files, and their absence should not mark the other tests as skipped.
add_command_test(cli_third_party_files ${CMAKE_CURRENT_SOURCE_DIR}/cli third_party)

# The fuzz preset builds these with libFuzzer; scripts/fuzz runs them.
if(FOUCAULT_FUZZ)
  foreach(name files replies)
    add_executable(fuzz_${name} fuzz/${name}.cc)
    target_link_libraries(fuzz_${name} PRIVATE foucault::hardware)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
