lucida_library(lab COLD PUBLIC lucida_render lucida_lab_kernels)

# The source that the lab shows is the source that was compiled.
set(kernels ${PROJECT_SOURCE_DIR}/kernels/lab)
file(GLOB shown CONFIGURE_DEPENDS ${kernels}/*.cu ${kernels}/*.cuh ${kernels}/*.h demos/*_demo.cpp)
list(FILTER shown EXCLUDE REGEX "/inputs\\.(cu|h)$")
lucida_embed(lucida_lab lab_sources ${shown} ${kernels}/light2d/splitting.cuh ${kernels}/light2d/tracer.cu demos/table.cpp)
lucida_embed(lucida_lab recorded_figures recorded/h100.json)
