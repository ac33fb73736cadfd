# These tests start the program, as a user would.
lucida_test(cli lucida_image nlohmann_json::nlohmann_json)
add_dependencies(test_cli lucida)
target_compile_definitions(test_cli PRIVATE LUCIDA_PROGRAM="$<TARGET_FILE:lucida>"
  LUCIDA_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures" LUCIDA_MANUAL="${PROJECT_SOURCE_DIR}/docs/command-line.md")
