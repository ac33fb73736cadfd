lucida_library(base COLD PUBLIC lucida_core nlohmann_json::nlohmann_json)
