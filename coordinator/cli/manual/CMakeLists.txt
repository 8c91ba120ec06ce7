# A tool for the build alone: it writes the man page and the bash completion from the table of options.
add_executable(ktour_manual_writer)
ktour_take_folder(ktour_manual_writer)
target_link_libraries(ktour_manual_writer PRIVATE ktour_cli)
target_compile_options(ktour_manual_writer PRIVATE -O0) # it runs once

add_custom_command(OUTPUT ktour.1 ktour.bash COMMAND ktour_manual_writer ktour.1 ktour.bash
                   DEPENDS ktour_manual_writer VERBATIM)
add_custom_target(ktour_manual ALL DEPENDS ktour.1 ktour.bash)
