# At install time: copies the environment's libraries that the program loads to lib/lucida, and lists them in
# `libraries`. The C library, OpenGL, the window system and the NVIDIA driver are the host's.
cmake_policy(VERSION 3.28...4.4)
set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
set(folder "${root}/lib/lucida")

# Open Image Denoise is opened at run time, and opens its CPU device in turn.
file(GLOB denoiser "${environment}/lib/libOpenImageDenoise.so.2" "${environment}/lib/libOpenImageDenoise_device_cpu.so.*")
if(NOT denoiser)
  message(FATAL_ERROR "Open Image Denoise is not in ${environment}")
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" MODULES ${denoiser}
  RESOLVED_DEPENDENCIES_VAR libraries
  DIRECTORIES "${environment}/lib"
  PRE_EXCLUDE_REGEXES "^lib(c|m|dl|rt|pthread|GL|cuda)\\.so" "^ld-linux")
# NVRTC is opened for a live kernel, and opens its built-ins. Its licence lets a program carry both, unchanged.
file(GLOB compiler "${environment}/lib/libnvrtc.so.[0-9][0-9]" "${environment}/lib/libnvrtc-builtins.so.[0-9][0-9].[0-9]")
if(NOT compiler)
  message(FATAL_ERROR "NVRTC is not in ${environment}")
endif()
list(APPEND libraries ${denoiser} ${compiler})
file(INSTALL ${libraries} DESTINATION "${folder}" FOLLOW_SYMLINK_CHAIN USE_SOURCE_PERMISSIONS)
# This also drops the environment's folder, which conda's compiler adds to every program.
file(RPATH_SET FILE "${root}/bin/lucida" NEW_RPATH "$ORIGIN/../lib/lucida")

# ImGui links libGL for a fixed-function back end that Lucida never calls, which would stop `lucida render` on
# a host without OpenGL. Its copy here takes those functions from a library that only has their names.
execute_process(COMMAND "${nm}" -D --undefined-only "${folder}/libimgui.so" OUTPUT_VARIABLE symbols
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " gl[A-Z][A-Za-z0-9]*" functions "${symbols}")
file(WRITE "${folder}/unused.c" "")
foreach(function ${functions})
  file(APPEND "${folder}/unused.c" "void${function}(void) { __builtin_trap(); }\n")
endforeach()
execute_process(COMMAND "${c_compiler}" -shared -fPIC -nostdlib unused.c -o libNoGL.so
  WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${folder}/unused.c")
file(RPATH_REMOVE FILE "${folder}/libNoGL.so")
# The table of needed libraries comes first in the file; a later "libGL.so.1" is the one that the viewer opens.
execute_process(COMMAND sed -z "0,/^libGL\\.so\\.1$/s//libNoGL.so/" "${environment}/lib/libimgui.so"
  OUTPUT_FILE "${folder}/libimgui.so" COMMAND_ERROR_IS_FATAL ANY)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/lib/lucida/libNoGL.so")
