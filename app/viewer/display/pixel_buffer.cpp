#include "app/viewer/display/pixel_buffer.h"

#include <algorithm>
#include <array>
#include <utility>

#include <glad/glad.h>
// GLAD has to come before any header that includes GL/gl.h.
#include <cuda_gl_interop.h>

#include "kernels/core/format.h"
#include "kernels/exec/check.h"

namespace lucida::viewer {

PixelBuffer::PixelBuffer(ivec2 size) : size_(size) {
  glGenBuffers(1, &buffer_);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(count() * sizeof(Rgba8)), nullptr,
               GL_STREAM_DRAW);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

PixelBuffer::~PixelBuffer() {
  if (shared()) {
    if (mapped_) cudaGraphicsUnmapResources(1, &resource_, gpu_.stream());
    cudaGraphicsUnregisterResource(resource_);
    cudaGetLastError();
  }
  glDeleteBuffers(1, &buffer_);
}

void PixelBuffer::share_with(const Device& gpu) {
  gpu.activate();
  std::array<int, 16> ordinals{};
  unsigned found = 0;
  const cudaError_t status = cudaGLGetDevices(&found, ordinals.data(), ordinals.size(), cudaGLDeviceListAll);
  cudaGetLastError();
  const auto listed = std::min<std::size_t>(found, ordinals.size());
  if (status != cudaSuccess || std::count(ordinals.begin(), ordinals.begin() + listed, gpu.ordinal()) == 0) {
    throw Error("OpenGL does not run on " + gpu.id());
  }
  cudaGraphicsResource* resource = nullptr;
  check_cuda(cudaGraphicsGLRegisterBuffer(&resource, buffer_, cudaGraphicsRegisterFlagsWriteDiscard),
             "cudaGraphicsGLRegisterBuffer");
  resource_ = resource;
  gpu_ = gpu;
}

View<Rgba8> PixelBuffer::map() {
  void* memory = nullptr;
  if (shared()) {
    check_cuda(cudaGraphicsMapResources(1, &resource_, gpu_.stream()), "cudaGraphicsMapResources");
    mapped_ = true;
    std::size_t bytes = 0;
    LUCIDA_CUDA(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource_));
  } else {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
    memory = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, static_cast<GLsizeiptr>(count() * sizeof(Rgba8)),
                              GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (memory == nullptr) throw Error(formatted("OpenGL cannot map a {}x{} pixel buffer", size_.x, size_.y));
    mapped_ = true;
  }
  return {static_cast<Rgba8*>(memory), count()};
}

void PixelBuffer::unmap() {
  if (!std::exchange(mapped_, false)) return;
  if (shared()) {
    check_cuda(cudaGraphicsUnmapResources(1, &resource_, gpu_.stream()), "cudaGraphicsUnmapResources");
  } else {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  }
}

}  // namespace lucida::viewer
