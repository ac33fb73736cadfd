lucida_test(post lucida_post)
