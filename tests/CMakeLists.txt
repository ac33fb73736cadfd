include(GoogleTest)

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PRIVATE lucida_io PUBLIC GTest::gtest)
target_compile_options(test_main PRIVATE -O0)

# lucida_test(NAME OPTIMISATION FOLDERS folder... LINK lib...): every source under these folders, as the program
# test_NAME. They are compiled as one file, since most of the time goes to templates that all of them use. So within
# a namespace, their names must differ. The code that they call is optimised anyway.
function(lucida_test name optimisation)
  cmake_parse_arguments(arg "" "" "FOLDERS;LINK" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE host_sources)
  list(TRANSFORM arg_FOLDERS APPEND /*.cu OUTPUT_VARIABLE cuda_sources)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${host_sources} ${cuda_sources})
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE lucida_exec test_main GTest::gmock ${arg_LINK})
  target_compile_options(test_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${optimisation}>)
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_RELOCATABLE ON)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 900)
endfunction()

# These run kernels' code themselves. The traversal relies on its loops being unrolled.
lucida_test(kernels "-O1;-Wno-maybe-uninitialized" FOLDERS kernels LINK lucida_render lucida_lab_kernels)
# What a processor without AVX2 runs.
add_test(NAME WithoutAvx2 COMMAND test_kernels --gtest_filter=On/Search.*/cpu:On/Faults.*/cpu:On/Guiding.*/cpu)
set_tests_properties(WithoutAvx2 PROPERTIES ENVIRONMENT LUCIDA_NO_AVX2=1 TIMEOUT 900)

lucida_test(io -O0 FOLDERS app/base app/scene app/io
  LINK lucida_io PNG::PNG third_party::tiff third_party::webp OpenEXR::OpenEXR assimp::assimp draco::draco meshoptimizer::meshoptimizer)

lucida_test(library -O0 FOLDERS app/render app/lab app/project app/batch LINK lucida_batch)
target_compile_definitions(test_library PRIVATE LUCIDA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/app/project/fixtures")

# nvcc compiles the picture kernels too, as the manual says.
file(GLOB picture_kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/kernels/*.cu)
add_library(picture_kernels OBJECT ${picture_kernels})
target_link_libraries(picture_kernels PRIVATE lucida_picture_headers)

lucida_test(viewer -O0 FOLDERS app/viewer/engine app/viewer/session app/viewer/editor app/viewer/widgets app/viewer/pages
  LINK lucida_viewer)

# These start the program, as a user would.
find_library(X11_LIBRARY X11 REQUIRED)
lucida_test(program -O0 FOLDERS app/cli app/viewer/window LINK lucida_image nlohmann_json::nlohmann_json ${X11_LIBRARY})
add_dependencies(test_program lucida)
target_compile_definitions(test_program PRIVATE LUCIDA_PROGRAM="$<TARGET_FILE:lucida>"
  LUCIDA_MANUAL="${PROJECT_SOURCE_DIR}/docs/command-line.md" LUCIDA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
# Xlib's macros must reach no other file, and reading the screen loops over its pixels.
set_source_files_properties(app/viewer/window/drop.cpp app/viewer/window/desktop.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(TARGET _lucida)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME Python COMMAND Python::Interpreter -m pytest -p no:cacheprovider -rs ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(Python PROPERTIES TIMEOUT 900
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONDONTWRITEBYTECODE=1")
endif()

# The choice of a GPU, in the program and in the build, on mock machines. The test stands in for the CUDA runtime.
add_executable(test_cards cards/device_test.cpp ../kernels/exec/device.cpp ../kernels/exec/check.cpp)
target_link_libraries(test_cards PRIVATE lucida_core TBB::tbb GTest::gtest_main GTest::gmock)
target_compile_options(test_cards PRIVATE -O0)
gtest_discover_tests(test_cards DISCOVERY_MODE PRE_TEST)
add_test(NAME Cards.Architectures COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cards/architectures ${CMAKE_COMMAND})

# lucida_tool(TARGET): a benchmark or a fuzzer, whose own code is cold.
function(lucida_tool target)
  # As the precompiled headers were.
  target_compile_options(${target} PRIVATE -O1 -fPIC)
  target_precompile_headers(${target} REUSE_FROM lucida_cold_headers)
endfunction()
add_subdirectory(bench)
add_subdirectory(fuzz)
