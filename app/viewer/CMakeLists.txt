add_subdirectory(display)
add_subdirectory(engine)
add_subdirectory(session)

lucida_library(viewer COLD FOLDERS widgets diagrams editor pages files workbench workspace
  PUBLIC lucida_session lucida_batch lucida_display third_party::imgui
  PRIVATE third_party::implot third_party::fontconfig glfw nlohmann_json::nlohmann_json)

# The font is compiled in. ImGui asks for bytes that it may write to, though it does not.
file(READ ${PLEX_SANS_FILE} plex_sans HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" plex_sans "${plex_sans}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/fonts/plex_sans.h CONTENT "inline char plex_sans[] = \"@plex_sans@\";\n" @ONLY)
target_include_directories(lucida_viewer SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated/fonts)

# conda-forge's ImGui loads an SDL2 that opens SDL3 at start-up and aborts without it. Linking SDL3 shows that
# need to ldd, and so to whatever copies the program to another machine.
find_library(SDL3_LIBRARY SDL3)
if(SDL3_LIBRARY)
  target_link_libraries(lucida_viewer PRIVATE "-Wl,--push-state,--no-as-needed,${SDL3_LIBRARY},--pop-state")
endif()
