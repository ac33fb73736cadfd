lucida_library(bvh PUBLIC lucida_exec PRIVATE TBB::tbb)
