add_library(ktour_common STATIC)
ktour_take_folder(ktour_common)
target_link_libraries(ktour_common PUBLIC Boost::headers fmt::fmt PkgConfig::KTOUR_ZSTD PkgConfig::KTOUR_XXHASH)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS KTOUR_VERSION="${PROJECT_VERSION}")
