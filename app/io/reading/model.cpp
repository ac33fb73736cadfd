#include "app/io/reading/model.h"

#include "app/base/wording.h"
#include "app/io/prepare/finish.h"
#include "app/io/reading/formats.h"

namespace lucida::io {

scene::Scene read_model(Loading& loading) {
  const std::string name = loading.path().string() + ": ";
  const auto named = [&name](const std::string& cause) {
    return without_controls(cause.starts_with(name) ? cause : name + cause);
  };
  try {
    return finish_scene(read_asset(loading), loading);
  } catch (const Cancelled&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError(named(error.what()));
  } catch (const std::bad_alloc&) {
    throw Error(named("the model does not fit in memory"));
  } catch (const std::exception& error) {
    throw Error(named(error.what()));
  }
}

}  // namespace lucida::io
