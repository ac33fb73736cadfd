lucida_library(cli COLD PUBLIC lucida_viewer lucida_batch PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(options.cpp PROPERTIES COMPILE_DEFINITIONS LUCIDA_VERSION="${PROJECT_VERSION}")

add_executable(lucida main.cpp)
target_link_libraries(lucida PRIVATE lucida_cli)
