include(GoogleTest)

add_library(lucida_test_support INTERFACE)
target_link_libraries(lucida_test_support INTERFACE lucida_exec GTest::gtest_main GTest::gmock)
# Tests compile several times faster at this level, and the code they call is optimised anyway.
target_compile_options(lucida_test_support INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
lucida_precompile(lucida_test_headers ${common_headers} fstream random gmock/gmock.h gtest/gtest.h)
target_link_libraries(lucida_test_headers PRIVATE lucida_test_support)

# lucida_test(NAME lib...): every source under this folder, as the program test_NAME. It links only the layer
# under test, so a layer that reaches up fails to link here.
function(lucida_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE lucida_test_support ${ARGN})
  lucida_unite(test_${name} ${sources})
  target_precompile_headers(test_${name} REUSE_FROM lucida_test_headers)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt */*/*/CMakeLists.txt)
foreach(list_file ${folders})
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
