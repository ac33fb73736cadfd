add_subdirectory(display)
add_subdirectory(engine)
add_subdirectory(session)

lucida_library(viewer COLD FOLDERS widgets diagrams editor pages files workspace
  PUBLIC lucida_session lucida_batch lucida_display third_party::imgui
  PRIVATE third_party::implot glfw nlohmann_json::nlohmann_json)

# conda-forge's ImGui loads an SDL2 that opens SDL3 at start-up and aborts without it. Linking SDL3 shows that
# need to ldd, and so to whatever copies the program to another machine.
find_library(SDL3_LIBRARY SDL3)
if(SDL3_LIBRARY)
  target_link_libraries(lucida_viewer PRIVATE "-Wl,--push-state,--no-as-needed,${SDL3_LIBRARY},--pop-state")
endif()
