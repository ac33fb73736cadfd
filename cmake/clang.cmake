# Clang from build/clang, with the standard library and the system root of the GCC toolchain in build/env.
set(CMAKE_CXX_COMPILER ${CMAKE_CURRENT_LIST_DIR}/../build/clang/bin/clang++-22)
set(CMAKE_CXX_COMPILER_TARGET x86_64-conda-linux-gnu)
set(CMAKE_CXX_COMPILER_EXTERNAL_TOOLCHAIN $ENV{CONDA_PREFIX})
set(CMAKE_CXX_FLAGS_INIT "--sysroot=$ENV{CONDA_PREFIX}/x86_64-conda-linux-gnu/sysroot")
