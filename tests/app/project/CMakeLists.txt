lucida_test(project lucida_project)
target_compile_definitions(test_project PRIVATE LUCIDA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
