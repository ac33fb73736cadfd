lucida_library(project PUBLIC lucida_demos PRIVATE nlohmann_json::nlohmann_json)
