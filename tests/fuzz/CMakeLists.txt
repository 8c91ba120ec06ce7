# A project of its own, built with clang by scripts/fuzz, since every file needs libFuzzer's instrumentation.
cmake_minimum_required(VERSION 3.22)
project(ktour_fuzzers VERSION 0 LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_UNITY_BUILD ON)
set(root "${PROJECT_SOURCE_DIR}/../..")
include("${root}/cmake/dependencies.cmake")

set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${checks})
add_link_options(${checks})

file(GLOB sources CONFIGURE_DEPENDS "${root}/common/formats/*.cpp" "${root}/coordinator/reader/*.cpp")
foreach(name board file_descriptor mask piece question square symmetry text)
  list(APPEND sources "${root}/common/${name}.cpp")
endforeach()
add_library(fuzzed STATIC ${sources})
target_include_directories(fuzzed PUBLIC "${root}")
target_link_libraries(fuzzed PUBLIC Boost::headers fmt::fmt nlohmann_json::nlohmann_json PkgConfig::KTOUR_ZSTD)

foreach(name tour_reader mask)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE fuzzed)
endforeach()
