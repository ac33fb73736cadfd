lucida_library(film PUBLIC lucida_guiding)
