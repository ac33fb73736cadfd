#include "app/viewer/files/screenshots.h"

#include <cerrno>

#include "app/base/futures.h"
#include "app/base/new_file.h"
#include "app/batch/outputs.h"
#include "app/project/portable.h"
#include "app/render/develop.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
void Screenshots::write(std::function<Image8()> develop, const Session& session) {
  std::filesystem::path path =
      claim_numbered([](int number) { return formatted("lucida-{:03}.png", number); });
  writing_.push_back(
      std::async(std::launch::async, [develop = std::move(develop), path, document = session.document()] {
        try {
          batch::save_capture(path, develop(), portable_document(document));
        } catch (const std::exception&) {
          std::error_code ignored;
          std::filesystem::remove(path, ignored);
          throw;
        }
        return path;
      }));
}

void Screenshots::save(std::shared_ptr<const Frame> frame, const Session& session) {
  write(
      [frame = std::move(frame), view = session.document().params.get<render::Settings::View>()] {
        frame->device().activate();
        return developed_picture(frame->device(), frame->picture(), view, kernels::Backdrop::kClear,
                                 frame->full_size);
      },
      session);
}

void Screenshots::save(Image8 window, const Session& session) {
  write([window = std::move(window)] { return window; }, session);
}

std::optional<std::filesystem::path> Screenshots::poll() {
  if (!busy() || !is_ready(writing_.front())) return std::nullopt;
  std::future<std::filesystem::path> written = std::move(writing_.front());
  writing_.pop_front();
  return written.get();
}

}  // namespace lucida::viewer
