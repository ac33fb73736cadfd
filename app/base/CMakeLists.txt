lucida_library(base PUBLIC lucida_core nlohmann_json::nlohmann_json)
