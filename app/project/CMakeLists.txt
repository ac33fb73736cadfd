lucida_library(project PUBLIC lucida_lab PRIVATE nlohmann_json::nlohmann_json)
