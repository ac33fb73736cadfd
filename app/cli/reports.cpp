#include "app/cli/reports.h"

namespace lucida::cli {

const char* status_name(render::VariantResult::Status status) {
  using enum render::VariantResult::Status;
  return status == kOk ? "ok" : status == kWrong ? "wrong" : "skipped";
}

}  // namespace lucida::cli
