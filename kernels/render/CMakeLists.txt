lucida_library(render PUBLIC lucida_bvh PRIVATE embree TBB::tbb)
