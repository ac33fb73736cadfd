lucida_test(bvh lucida_bvh)
# The traversal, which these tests run on the host, relies on its loops being unrolled.
target_compile_options(test_bvh PRIVATE -Wno-maybe-uninitialized)
