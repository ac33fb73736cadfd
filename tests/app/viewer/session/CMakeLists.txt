lucida_test(session lucida_session)
