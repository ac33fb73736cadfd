lucida_library(lab_kernels PUBLIC lucida_exec)
