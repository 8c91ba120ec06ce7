add_library(ktour_api OBJECT)
ktour_take_folder(ktour_api EXCEPT "^python/")
target_link_libraries(ktour_api PRIVATE ktour_coordinator ktour_drawing)
target_include_directories(ktour_api PUBLIC include)
target_compile_options(ktour_api PRIVATE $<$<CONFIG:Release,>:-O1>)

# A shared library that exports only what ktour.hpp declares, so that users need none of our dependencies' headers.
add_library(ktour_library SHARED)
add_library(ktour::ktour ALIAS ktour_library)
target_link_libraries(ktour_library PRIVATE ktour_api)
target_include_directories(ktour_library PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(ktour_library INTERFACE cxx_std_17)
target_link_options(ktour_library PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                    LINKER:--as-needed)
# Releases only add to the interface, so the soname stays that of the first.
set_target_properties(ktour_library PROPERTIES OUTPUT_NAME ktour EXPORT_NAME ktour VERSION ${PROJECT_VERSION}
                      SOVERSION 0.1 LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

if(KTOUR_PYTHON)
  add_subdirectory(python)
endif()
