add_executable(bench_denoiser main.cpp)
target_link_libraries(bench_denoiser PRIVATE lucida_lab)
