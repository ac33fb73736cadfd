# `cmake --install` and CPack: the program with its libraries, a desktop entry, the manual and the licences.
set_target_properties(lucida PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/lucida")
install(TARGETS lucida DESTINATION bin)
install(FILES lucida.desktop DESTINATION share/applications)
install(FILES lucida.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES lucida.xml DESTINATION share/mime/packages)
install(FILES ../README.md DESTINATION share/doc/lucida)
install(DIRECTORY ../docs DESTINATION share/doc/lucida)

cmake_path(GET imgui_LIBRARY PARENT_PATH libraries)
cmake_path(GET libraries PARENT_PATH environment)
install(CODE "
  set(program [[$<TARGET_FILE:lucida>]])
  set(environment [[${environment}]])
  set(c_compiler [[${CMAKE_C_COMPILER}]])
  set(nm [[${CMAKE_NM}]])
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])")
install(SCRIPT libraries.cmake)
install(SCRIPT licences.cmake)

# What pip installs. It uses the environment's libraries until repair_wheel.py has given it its own.
if(TARGET _lucida)
  set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
  install(TARGETS _lucida DESTINATION lucida ${in_wheel})
  install(TARGETS lucida DESTINATION lucida/bin ${in_wheel})
  install(DIRECTORY ../app/python/lucida DESTINATION . ${in_wheel} PATTERN __pycache__ EXCLUDE)
  install(FILES _lucida_launcher.py DESTINATION . ${in_wheel})
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME lucida-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_STRIP_FILES ON)
include(CPack)
