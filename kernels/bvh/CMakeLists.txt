lucida_library(bvh PUBLIC lucida_exec PRIVATE embree TBB::tbb)
target_compile_options(lucida_bvh PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
