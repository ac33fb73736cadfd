lucida_library(image PUBLIC lucida_base
  PRIVATE lucida_exec PNG::PNG ZLIB::ZLIB libjpeg-turbo::turbojpeg third_party::tiff third_party::webp OpenEXR::OpenEXR)
