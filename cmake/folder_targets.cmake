# Gives a target the project's warnings and every .cpp file below the current folder that matches the regular
# expression ONLY and not EXCEPT. In a unity build they are one translation unit, since most of the compiler's
# and the linter's time goes to the same library templates. Each subfolder named in APART is a unit of its own, so
# that no unit keeps the other cores waiting.
function(ktour_take_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ONLY;EXCEPT" "APART")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  if(arg_ONLY)
    list(FILTER sources INCLUDE REGEX "${arg_ONLY}")
  endif()
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  foreach(source IN LISTS sources)
    set(group "in_${target}")
    foreach(folder IN LISTS arg_APART)
      if(source MATCHES "^${folder}/")
        string(MAKE_C_IDENTIFIER "in_${folder}" group)
      endif()
    endforeach()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-sign-conversion
                         -Wno-missing-field-initializers -fno-semantic-interposition
                         $<$<BOOL:${KTOUR_WERROR}>:-Werror>)
  # GCC 12 reports overlaps that cannot happen inside std::string (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  # GCC spends a tenth of its time on collecting garbage, unless it may keep this many kilobytes.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=800000>)
endfunction()
