lucida_test(accel lucida_accel)
# The traversal, which these tests run on the host, relies on its loops being unrolled.
target_compile_options(test_accel PRIVATE -Wno-maybe-uninitialized)
