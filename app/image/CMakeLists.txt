lucida_library(image PUBLIC lucida_core)
