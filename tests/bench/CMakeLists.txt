add_executable(bench_soak soak.cpp)
target_link_libraries(bench_soak PRIVATE lucida_viewer glfw)
