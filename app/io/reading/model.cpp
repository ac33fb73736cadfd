#include "app/io/reading/model.h"

#include "app/base/wording.h"
#include "app/io/prepare/coincident_faces.h"
#include "app/io/prepare/finish.h"
#include "app/io/reading/formats.h"

namespace lucida::io {

scene::Scene read_model(Loading& loading) {
  const std::string name = loading.path().string() + ": ";
  const auto named = [&name](const std::string& cause) {
    return without_controls(cause.starts_with(name) ? cause : name + cause);
  };
  try {
    Asset asset = read_asset(loading);
    lift_coincident_faces(asset, loading);
    return finish_scene(std::move(asset), loading);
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
