lucida_library(image PUBLIC lucida_core
  PRIVATE PNG::PNG libjpeg-turbo::turbojpeg third_party::webp OpenEXR::OpenEXR)
