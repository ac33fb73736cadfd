function(lucida_bench name)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  lucida_tool(bench_${name})
endfunction()

lucida_bench(denoiser lucida_render)
lucida_bench(edits lucida_session)
lucida_bench(soak lucida_viewer glfw)
