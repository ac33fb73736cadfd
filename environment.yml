# Everything needed to build, test and check Lucida. `./run` creates it in build/env.
name: lucida
channels:
  - conda-forge
dependencies:
  # Tools
  - cuda-version=13.0
  - cuda-nvcc
  - gxx_linux-64=14
  - cmake
  - ninja
  - clang-tools=21
  # Kernels
  - cuda-cudart-dev
  - cuda-cccl
  - libcurand-dev
  - glm
  - embree
  - tbb-devel
  - openimagedenoise=2.5
  # Live kernels
  - cuda-nvrtc-dev
  - cuda-nvdisasm
  # Files
  - assimp
  - draco
  - meshoptimizer
  - nlohmann_json
  - openexr
  - libpng
  - libjpeg-turbo
  - libtiff
  - libwebp-base
  - zlib
  - miniz
  - expat
  # Viewer and command line
  - glfw
  - glad
  - imgui
  - implot
  - fontconfig
  - font-ttf-ibm-plex-sans
  - libgl-devel
  - xorg-libx11
  - xorg-xorgproto
  - cli11
  # Python
  - python=3.12
  - pip
  - numpy
  - nanobind
  - scikit-build-core
  - auditwheel
  - patchelf
  # Tests
  - gtest
  - pytest
