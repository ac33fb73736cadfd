lucida_library(project COLD PUBLIC lucida_lab PRIVATE nlohmann_json::nlohmann_json)
