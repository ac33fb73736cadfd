cmake_minimum_required(VERSION 4.0)

include(cmake/cuda_architectures.cmake)
project(Lucida VERSION 0.2.0 LANGUAGES C CXX CUDA)

option(LUCIDA_WERROR "Treat compiler warnings as errors" OFF)
option(LUCIDA_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The Python module links the same libraries as the program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/sanitizers.cmake)
add_subdirectory(third_party)
include(cmake/targets.cmake)
include(cmake/embed.cmake)

# Lowest layer first: a folder may link only the folders above it in this list.
foreach(folder
    kernels/core kernels/exec kernels/mesh kernels/texture kernels/material kernels/medium kernels/geometry
    kernels/accel kernels/storage kernels/light kernels/camera kernels/guiding kernels/photon
    kernels/film kernels/integrator kernels/denoise kernels/post kernels/layers kernels/lab kernels/live
    app/base app/scene app/io app/render app/lab app/project app/batch app/python app/viewer app/cli)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(packaging)

if(LUCIDA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
