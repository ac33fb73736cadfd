#include "app/viewer/display/picture_texture.h"

#include <array>
#include <string>

#include <glad/glad.h>

#include "kernels/core/error.h"
#include "shaders.h"

namespace lucida::viewer {
namespace {

void attach_shader(GLuint program, GLenum stage, const char* source) {
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

GLuint link_program() {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, kPictureVertexShader);
  attach_shader(program, GL_FRAGMENT_SHADER, kPictureFragmentShader);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 512> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  glDeleteProgram(program);
  throw Error(std::string("OpenGL rejected the picture shader: ") + log.data());
}

}  // namespace

PictureTexture::PictureTexture() : program_(link_program()) {
  glGenVertexArrays(1, &vertex_array_);
  glGenTextures(1, &texture_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

PictureTexture::~PictureTexture() {
  glDeleteTextures(1, &texture_);
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(program_);
}

void PictureTexture::upload(unsigned pixel_buffer, ivec2 size) {
  glBindTexture(GL_TEXTURE_2D, texture_);
  if (size != size_) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    size_ = size;
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void PictureTexture::draw(const PixelRect& where, ivec2 framebuffer_size) const {
  glViewport(where.origin.x, framebuffer_size.y - where.origin.y - where.size.y, where.size.x, where.size.y);
  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace lucida::viewer
