cmake_minimum_required(VERSION 3.22)
project(ktour VERSION 0.1.0 DESCRIPTION "Enumerates and counts knight's tours" LANGUAGES CXX)

option(KTOUR_TESTS "Build the tests" OFF)
option(KTOUR_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/dependencies.cmake)
include(cmake/folder_targets.cmake)

add_subdirectory(common)
add_subdirectory(agent)
add_subdirectory(coordinator)

if(KTOUR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
