add_library(ktour_agent STATIC)
ktour_take_folder(ktour_agent)
target_link_libraries(ktour_agent PUBLIC ktour_common PkgConfig::KTOUR_HWY)
# Highway includes this file again for each SIMD target.
set_source_files_properties(walk/simd_kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
