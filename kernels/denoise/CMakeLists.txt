lucida_library(denoise PUBLIC lucida_film PRIVATE third_party::oidn_headers ${CMAKE_DL_LIBS})
# Without traps, the host compiler turns the filter's comparisons into vector code.
set_source_files_properties(denoiser.cu PROPERTIES COMPILE_OPTIONS "--use_fast_math;-Xcompiler=-fno-trapping-math")
set_source_files_properties(network.cu network_convolution.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
