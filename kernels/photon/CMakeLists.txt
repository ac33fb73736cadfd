lucida_library(photon PUBLIC lucida_light lucida_guiding)
