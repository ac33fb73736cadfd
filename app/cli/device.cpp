#include "app/cli/device.h"

#include "app/cli/terminal.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/device_fallback.h"

namespace lucida::cli {

Device open_device(const Options& options) {
  try {
    Device device = Device::open(options.device);
    if (const auto warning = fallback_warning(options.device, device)) print_warning(*warning);
    return device;
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error(
        formatted("{}. Run `lucida devices` to see what works here, or give --device cpu", error.what()));
  }
}

}  // namespace lucida::cli
