lucida_test(batch lucida_batch)
