lucida_library(denoise PUBLIC lucida_film PRIVATE third_party::oidn_headers ${CMAKE_DL_LIBS})
# Without traps, the host compiler turns the filter's comparisons into vector code.
target_compile_options(lucida_denoise PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;-Xcompiler=-fno-trapping-math>")
