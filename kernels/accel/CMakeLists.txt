lucida_library(accel PUBLIC lucida_geometry PRIVATE embree TBB::tbb)
target_compile_options(lucida_accel PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
# The trace kernels compile beside the builders, not after them. They round as the integrator's kernels do.
set_source_files_properties(wide_bvh_accelerator.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS --fmad=false)
