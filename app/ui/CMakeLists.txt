lucida_library(ui PUBLIC lucida_engine lucida_display)
