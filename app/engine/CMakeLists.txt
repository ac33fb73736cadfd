lucida_library(engine PUBLIC lucida_project)
