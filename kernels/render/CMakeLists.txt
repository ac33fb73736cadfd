lucida_library(render PUBLIC lucida_bvh)
set_source_files_properties(wavefront.cu denoiser.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
