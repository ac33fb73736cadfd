// Puts a file's name in front of whatever goes wrong while working on it.
#pragma once

#include <new>
#include <string>

#include "kernels/core/progress.h"

namespace lucida {

template <class Work>
auto naming(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(name + ": it does not fit in memory");
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(name + ": " + error.what());
  } catch (const std::exception& error) {
    throw Error(name + ": " + error.what());
  }
}

}  // namespace lucida
