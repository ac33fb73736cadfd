find_library(X11_LIBRARY X11 REQUIRED)
lucida_library(display COLD PUBLIC lucida_post PRIVATE glfw glad::glad ${X11_LIBRARY})
# Xlib's macros must reach no other file.
set_source_files_properties(x11_modifiers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(lucida_display PUBLIC GLFW_INCLUDE_NONE)

foreach(stage vert frag)
  set(shader ${PROJECT_SOURCE_DIR}/shaders/picture.${stage})
  file(READ ${shader} picture_${stage})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
endforeach()
configure_file(shaders.h.in ${PROJECT_BINARY_DIR}/generated/shaders.h @ONLY)
target_include_directories(lucida_display PRIVATE ${PROJECT_BINARY_DIR}/generated)
