find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(ktour_tests)
ktour_take_folder(ktour_tests EXCEPT "/(fuzz|install)/" APART common coordinator)
target_link_libraries(ktour_tests PRIVATE ktour_cli ktour::ktour GTest::gmock GTest::gtest_main)
target_compile_definitions(ktour_tests PRIVATE KTOUR_PROGRAM="$<TARGET_FILE:ktour_program>"
                           KTOUR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising GoogleTest's macros takes longer than it saves; only the brute force is worth it.
# That is also left without sanitizers, under which it would take most of the tests' time.
target_compile_options(ktour_tests PRIVATE -O0)
set_source_files_properties(support/brute_force.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
add_dependencies(ktour_tests ktour_program)
gtest_discover_tests(ktour_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

if(KTOUR_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME Python.Module COMMAND Python::Interpreter -B -m pytest -q WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(Python.Module PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;KTOUR=$<TARGET_FILE:ktour_program>")
endif()
