# What picture kernels include, as <lucida/picture.cuh>.
add_library(lucida_picture_headers INTERFACE)
target_include_directories(lucida_picture_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
