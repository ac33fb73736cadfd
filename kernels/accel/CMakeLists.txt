lucida_library(accel PUBLIC lucida_exec PRIVATE embree TBB::tbb)
target_compile_options(lucida_accel PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
