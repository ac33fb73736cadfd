// A loop over all CPU cores.
#pragma once

#include <cstddef>
#include <functional>

namespace lucida {

/// Calls body(begin, end) on disjoint ranges that cover [0, count).
void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

template <class Body>
void parallel_for(std::size_t count, const Body& body) {
  parallel_ranges(count, [&body](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

}  // namespace lucida
