#include "app/ui/screenshots.h"

#include <cerrno>
#include <cstdio>
#include <format>

#include "app/image/image_io.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

/// Creating the file is what claims its name, even against another viewer in the same folder.
std::filesystem::path claim_name() {
  for (int number = 1;; ++number) {
    std::string name = std::format("lucida-{:03}.png", number);
    if (std::FILE* file = std::fopen(name.c_str(), "wx")) {
      std::fclose(file);
      return name;
    }
    if (const int code = errno; code != EEXIST) {
      throw Error(std::format("cannot write {}: {}", name, std::generic_category().message(code)));
    }
  }
}

}  // namespace

void Screenshots::write(std::function<Image8()> develop) {
  writing_.push_back(std::async(std::launch::async, [develop = std::move(develop), path = claim_name()] {
    try {
      write_image(path, develop());
    } catch (const std::exception&) {
      std::error_code ignored;
      std::filesystem::remove(path, ignored);
      throw;
    }
    return path;
  }));
}

void Screenshots::save(std::shared_ptr<const Frame> frame, const DisplaySettings& settings) {
  write([frame = std::move(frame), settings] {
    Image8 image;
    image.size = frame->full_size;
    frame->device().activate();
    const Buffer<Rgba8> bytes(frame->device(), static_cast<std::size_t>(image.size.x) * image.size.y);
    Resolver resolver;
    resolver.resolve(frame->device(), frame->pixels(), frame->size, settings, bytes.view(), image.size);
    image.pixels = bytes.download();
    return image;
  });
}

void Screenshots::save(Image8 window) {
  write([window = std::move(window)] { return window; });
}

std::optional<std::filesystem::path> Screenshots::poll() {
  if (!busy() || writing_.front().wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  std::future<std::filesystem::path> written = std::move(writing_.front());
  writing_.pop_front();
  return written.get();
}

}  // namespace lucida
