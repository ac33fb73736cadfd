lucida_library(image PUBLIC lucida_base
  PRIVATE PNG::PNG libjpeg-turbo::turbojpeg third_party::webp OpenEXR::OpenEXR)
