// CUDA 13 dropped this header, and the CUDA support of clang 21 still includes it.
