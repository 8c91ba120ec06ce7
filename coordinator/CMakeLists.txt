add_library(ktour_coordinator STATIC)
ktour_take_folder(ktour_coordinator EXCEPT "^(main\\.cpp$|library/|cli/|speedup/)")
target_link_libraries(ktour_coordinator PUBLIC ktour_agent ktour_search nlohmann_json::nlohmann_json)
# The agents do the work, so this code is optimised only as far as that is quick.
target_compile_options(ktour_coordinator PRIVATE $<$<CONFIG:Release,>:-O1>)

# What only the program needs. It parses options and words reports, so it is optimised even less.
add_library(ktour_cli STATIC)
ktour_take_folder(ktour_cli ONLY "^(cli|speedup)/" EXCEPT "^cli/manual/")
target_link_libraries(ktour_cli PUBLIC ktour_coordinator ktour_drawing Boost::program_options)
target_compile_options(ktour_cli PRIVATE $<$<CONFIG:Release,>:-Og>)

# Each cli/NAME_command.cpp defines NAME_command(); this lists them for cli/command.cpp.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cli" cli/*_command.cpp)
list(TRANSFORM commands REPLACE "(.*)\\.cpp" "KTOUR_COMMAND(\\1)\n")
string(JOIN "" commands ${commands})
file(CONFIGURE OUTPUT command_list.inc CONTENT "${commands}")
target_include_directories(ktour_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(ktour_program main.cpp)
target_link_libraries(ktour_program PRIVATE ktour_cli)
set_target_properties(ktour_program PROPERTIES OUTPUT_NAME ktour RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(library)
if(KTOUR_INSTALL)
  add_subdirectory(cli/manual)
endif()
