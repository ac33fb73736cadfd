# Stands in for the project where a wheel is made of a finished build, whose folder is LUCIDA_BUILD.
cmake_minimum_required(VERSION 4.0)
project(LucidaBuilt NONE)
add_custom_target(lucida)
add_custom_target(_lucida)
install(SCRIPT ${LUCIDA_BUILD}/cmake_install.cmake COMPONENT python)
