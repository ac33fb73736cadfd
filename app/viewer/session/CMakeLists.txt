lucida_library(session COLD PUBLIC lucida_engine lucida_project)
