#include "app/ui/viewer.h"

#include "kernels/core/error.h"

namespace lucida {

void run_viewer(const ViewerOptions& /*options*/) {
  throw Error("this build has no viewer: use `lucida render`");
}

}  // namespace lucida
