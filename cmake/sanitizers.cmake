# Instruments host code with the sanitizers that LUCIDA_SANITIZE lists. The presets "address" and "thread" set it.
set(LUCIDA_SANITIZE "" CACHE STRING "Sanitizers, as a list: address;undefined or thread")
if(NOT LUCIDA_SANITIZE)
  return()
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
add_link_options(-fuse-ld=lld)
foreach(name ${LUCIDA_SANITIZE})
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${name}>)
  add_link_options(-fsanitize=${name})
endforeach()

# CUDA files hold loops that run on the CPU, but no locks or threads of their own. GCC compiles them, and its
# UBSan does not link with Clang's.
if(address IN_LIST LUCIDA_SANITIZE)
  set(CMAKE_CUDA_FLAGS_RELEASE "-O1 -DNDEBUG -Xcompiler=-g1,-fno-omit-frame-pointer")
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fsanitize=address>)
  add_compile_definitions(LUCIDA_SANITIZED)
endif()
