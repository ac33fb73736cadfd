// Users' kernels, right and wrong, for the tests of the command line and the window.
#pragma once

#include <string>

namespace lucida::test {

/// `body` has the thread's index `i`, and stands on line 6.
inline std::string vector_add_with(const std::string& body) {
  return "// @task vector-add\n// @block 256\n// @grid n / block\n"
         "__global__ void add(const float* a, const float* b, float* c, size_t n) {\n"
         "  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;\n  " +
         body + "\n}\n";
}

inline std::string picture_with(const std::string& body, const std::string& head = "") {
  return "// @task picture\n#include <lucida/picture.cuh>\n" + head +
         "__device__ float3 pixel(Pixel& p) {\n  " + body + "\n}\n";
}

constexpr const char* kRightSum = "if (i < n) c[i] = a[i] + b[i];";
constexpr const char* kWrongSum = "if (i < n) c[i] = i == 200 ? 7 : a[i] + b[i];";
constexpr const char* kUnguardedSum = "c[i] = a[i] + b[i];";
constexpr const char* kWildWrite = "c[i + (size_t{1} << 40)] = a[0] + b[n - 1];";
constexpr const char* kTrap = "if (a[0] + b[0] + n >= 0) __trap(); c[0] = 0;";
/// It ends by itself after about five seconds.
constexpr const char* kLongWait =
    "for (const long long start = clock64(); clock64() - start < 10'000'000'000;) {}";

}  // namespace lucida::test
