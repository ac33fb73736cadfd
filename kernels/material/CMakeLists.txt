lucida_library(material PUBLIC lucida_exec)
