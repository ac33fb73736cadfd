lucida_library(base COLD PUBLIC lucida_core nlohmann_json::nlohmann_json
  PRIVATE third_party::iconv third_party::utf8proc)
