lucida_library(integrator PUBLIC lucida_storage lucida_light lucida_medium lucida_guiding lucida_film)
set_source_files_properties(gpu_backend.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
# It rounds as freely as the GPU's shading. Packing a vec3's numbers into one register stalls more than it saves.
set_source_files_properties(cpu_backend.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "-ffp-contract=fast;-fno-signed-zeros;-fno-trapping-math;-fno-tree-slp-vectorize")
