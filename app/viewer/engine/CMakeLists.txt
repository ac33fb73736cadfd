lucida_library(engine COLD PUBLIC lucida_lab PRIVATE TBB::tbb)
