lucida_library(exec PUBLIC lucida_core CUDA::cudart_static PRIVATE TBB::tbb)
