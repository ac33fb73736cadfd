lucida_library(light PUBLIC lucida_geometry)
