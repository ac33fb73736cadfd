lucida_library(integrator PUBLIC lucida_storage lucida_light lucida_medium lucida_guiding lucida_photon lucida_film)
# Several kernels can shade a vertex, and the scheduler chooses among them by speed. They round alike only if the
# compiler does not choose which products to fuse.
set_source_files_properties(gpu_stages.cu gpu_tail.cu gpu_gathering.cu gpu_photons.cu PROPERTIES
  COMPILE_OPTIONS "--use_fast_math;--fmad=false")
# It rounds freely. Packing a vec3's numbers into one register stalls more than it saves.
set_source_files_properties(cpu_backend.cpp cpu_photons.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "-ffp-contract=fast;-fno-signed-zeros;-fno-trapping-math;-fno-tree-slp-vectorize")
