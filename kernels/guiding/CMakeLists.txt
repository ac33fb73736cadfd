lucida_library(guiding PUBLIC lucida_exec lucida_camera lucida_material PRIVATE lucida_accel TBB::tbb)
target_compile_options(lucida_guiding PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
