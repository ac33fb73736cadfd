lucida_library(batch COLD PUBLIC lucida_project PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
set_source_files_properties(fingerprint.cpp PROPERTIES COMPILE_DEFINITIONS LUCIDA_VERSION="${PROJECT_VERSION}")
