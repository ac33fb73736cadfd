lucida_library(post PUBLIC lucida_film)
