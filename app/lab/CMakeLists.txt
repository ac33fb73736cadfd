lucida_library(lab COLD PUBLIC lucida_render lucida_lab_kernels lucida_picture_headers nlohmann_json::nlohmann_json)

# The source that the lab shows is the source that was compiled.
set(kernels ${PROJECT_SOURCE_DIR}/kernels/lab)
file(GLOB shown CONFIGURE_DEPENDS ${kernels}/*.cu ${kernels}/*.cuh ${kernels}/*.h demos/*_demo.cpp)
list(FILTER shown EXCLUDE REGEX "/inputs\\.(cu|h)$")
lucida_embed(lucida_lab lab_sources ${shown} ${kernels}/light2d/splitting.cuh ${kernels}/light2d/tracer.cu demos/table.cpp)
lucida_embed(lucida_lab recorded_figures recorded/h100.json)

# The first example is the starter.
set(examples fractal life spheres occlusion)
list(TRANSFORM examples REPLACE ".+" ${PROJECT_SOURCE_DIR}/examples/kernels/\\0.cu)
lucida_embed(lucida_lab picture_examples ${examples})
set(headers picture.cuh vectors.cuh rays.cuh frame.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/kernels/live/lucida/)
lucida_embed(lucida_lab picture_includes ${headers})
