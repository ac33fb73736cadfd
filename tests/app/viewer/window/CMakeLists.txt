find_library(X11_LIBRARY X11 REQUIRED)
lucida_test(window lucida_image nlohmann_json::nlohmann_json ${X11_LIBRARY})
target_compile_definitions(test_window PRIVATE LUCIDA_PROGRAM="$<TARGET_FILE:lucida>")
add_dependencies(test_window lucida)
