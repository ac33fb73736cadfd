lucida_library(layers PUBLIC lucida_integrator)
