lucida_library(render PUBLIC lucida_bvh PRIVATE third_party::oidn_headers ${CMAKE_DL_LIBS})
set_source_files_properties(wavefront.cu denoiser.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
# Lets the host compiler turn the filter's comparisons into vector code.
set_property(SOURCE denoiser.cu APPEND PROPERTY COMPILE_OPTIONS -Xcompiler=-fno-trapping-math)
