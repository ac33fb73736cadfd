lucida_library(ui PUBLIC lucida_engine lucida_display third_party::imgui
  PRIVATE third_party::implot glfw nlohmann_json::nlohmann_json)
