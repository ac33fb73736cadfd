add_executable(bench_soak soak.cpp)
target_link_libraries(bench_soak PRIVATE lucida_viewer glfw)

add_executable(bench_edits edits.cpp)
target_link_libraries(bench_edits PRIVATE lucida_session)
