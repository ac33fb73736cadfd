lucida_library(medium PUBLIC lucida_material)
