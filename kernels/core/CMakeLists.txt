lucida_library(core PUBLIC glm::glm-header-only CUDA::toolkit)
