# The compiler options that all code shares, and the function that makes a folder a target.
add_library(lucida_options INTERFACE)
target_include_directories(lucida_options INTERFACE ${PROJECT_SOURCE_DIR})
# Watertight triangle tests need a*b - c*d rounded as written, so the host never fuses it.
set(host_options -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-unknown-pragmas -fno-math-errno
    -ffp-contract=off)
list(JOIN host_options "," nvcc_host_options)
target_compile_options(lucida_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
  # 20012: GLM marks its defaulted constructors __host__ __device__.
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${nvcc_host_options};--expt-relaxed-constexpr;--extended-lambda;-lineinfo;-diag-suppress=20012>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LUCIDA_WERROR})

# lucida_library(NAME [PUBLIC lib...] [PRIVATE lib...]): every source under this folder, as lucida_NAME.
function(lucida_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(sources)
    add_library(lucida_${name} STATIC ${sources})
    target_link_libraries(lucida_${name} PUBLIC lucida_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  else()
    add_library(lucida_${name} INTERFACE)
    target_link_libraries(lucida_${name} INTERFACE lucida_options ${arg_PUBLIC})
  endif()
endfunction()
