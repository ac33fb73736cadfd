# The compiler options that all code shares, and the function that makes a folder a target.
add_library(lucida_options INTERFACE)
target_include_directories(lucida_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(lucida_options INTERFACE glm::glm-header-only CUDA::toolkit)
# Watertight triangle tests need a*b - c*d rounded as written, so the host never fuses it.
set(host_options -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-unknown-pragmas -fno-math-errno
    -ffp-contract=off)
list(JOIN host_options "," nvcc_host_options)
target_compile_options(lucida_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
  # GCC takes the sources of a unity build for headers.
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>
  # 20012: GLM marks its defaulted constructors __host__ __device__.
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${nvcc_host_options};--expt-relaxed-constexpr;--extended-lambda;-lineinfo;-diag-suppress=20012>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LUCIDA_WERROR})

find_program(CCACHE ccache)
if(CCACHE)
  # The paths are made relative, so that checkouts share results. Precompiled headers need the sloppiness.
  # Before version 4.8 it takes no options on its command line.
  foreach(language CXX CUDA)
    set(CMAKE_${language}_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  endforeach()
endif()

# lucida_precompile(NAME header...): the target NAME, which holds these headers precompiled.
function(lucida_precompile name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
  target_link_libraries(${name} PRIVATE lucida_options)
  list(TRANSFORM ARGN REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

# Other people's headers only, so that no edit of ours rebuilds everything. clang-tidy runs without them, and
# so finds a missing #include.
set(common_headers algorithm array atomic chrono cmath condition_variable filesystem format functional future map
  memory mutex optional set span string thread unordered_map variant vector
  glm/common.hpp glm/geometric.hpp glm/mat3x2.hpp glm/matrix.hpp glm/trigonometric.hpp)
lucida_precompile(lucida_headers ${common_headers})
lucida_precompile(lucida_cold_headers ${common_headers})
target_compile_options(lucida_cold_headers PRIVATE -O1)

# Compiles the sources of each folder as one file a language, since the standard library's templates cost seconds
# a file. So names in anonymous namespaces must differ within a folder.
function(lucida_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# lucida_library(NAME [COLD] [FOLDERS folder...] [PUBLIC lib...] [PRIVATE lib...]): every source under this folder,
# or under those that are named, as lucida_NAME. COLD code has no loop over rays, triangles or pixels that anyone
# waits for, and is optimised less, which compiles much faster.
function(lucida_library name)
  cmake_parse_arguments(arg COLD "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  if(NOT arg_FOLDERS)
    set(arg_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE host_sources)
  list(TRANSFORM arg_FOLDERS APPEND /*.cu OUTPUT_VARIABLE cuda_sources)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${host_sources} ${cuda_sources})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(NOT sources)
    add_library(lucida_${name} INTERFACE)
    target_link_libraries(lucida_${name} INTERFACE lucida_options ${arg_PUBLIC})
    return()
  endif()
  add_library(lucida_${name} STATIC ${sources})
  target_link_libraries(lucida_${name} PUBLIC lucida_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  lucida_unite(lucida_${name} ${sources})
  if(arg_COLD)
    target_compile_options(lucida_${name} PRIVATE -O1)
    target_precompile_headers(lucida_${name} REUSE_FROM lucida_cold_headers)
  elseif(sources MATCHES "\\.cpp")
    target_precompile_headers(lucida_${name} REUSE_FROM lucida_headers)
  endif()
endfunction()
