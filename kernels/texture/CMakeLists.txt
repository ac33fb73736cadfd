lucida_library(texture PUBLIC lucida_exec)
