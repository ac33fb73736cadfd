// The exceptions that Lucida throws. Each message is one line that names the file, parameter or CUDA call.
#pragma once

#include <stdexcept>

namespace lucida {

/// A bad file or a failure: exit status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An unknown option or a value out of range: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// An allocation did not fit in a device's memory.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace lucida
