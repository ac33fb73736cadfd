lucida_library(params PUBLIC lucida_core nlohmann_json::nlohmann_json)
