// A fixture that runs each test on the CPU and on the GPU, and reports the GPU run as skipped without one.
#pragma once

#include <string>

#include <gtest/gtest.h>

#include "kernels/exec/device.h"

#define LUCIDA_SKIP_WITHOUT_GPU() \
  if (::lucida::probe_gpus().count == 0) GTEST_SKIP() << "no GPU: " << ::lucida::probe_gpus().reason

namespace lucida::test {

class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda") {
      LUCIDA_SKIP_WITHOUT_GPU();
    }
    device = Device::open(GetParam());
  }

  Device device;
};

}  // namespace lucida::test

/// Declares a suite for TEST_P whose tests see `device`.
#define LUCIDA_DEVICE_SUITE(Suite)                                    \
  using Suite = ::lucida::test::OnEachDevice;                         \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values("cpu", "cuda"), \
                           [](const auto& instance) { return instance.param; })
