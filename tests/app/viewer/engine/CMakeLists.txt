lucida_test(engine lucida_engine)
