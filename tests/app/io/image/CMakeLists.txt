lucida_test(image lucida_image PNG::PNG third_party::webp OpenEXR::OpenEXR)
