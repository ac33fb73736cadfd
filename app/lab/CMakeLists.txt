lucida_library(lab COLD PUBLIC lucida_render lucida_lab_kernels)
