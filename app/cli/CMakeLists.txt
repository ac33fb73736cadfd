lucida_library(cli PUBLIC lucida_ui)
