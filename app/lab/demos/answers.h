// The right answers of the problems that the built-in variants and users' kernels both solve, for the inputs
// of kernels/lab/inputs.h.
#pragma once

#include "app/lab/demos/verdict.h"
#include "kernels/lab/dot.h"

namespace lucida::lab {

// The inputs of these four are fill_random()'s series 1 and 2.
Verdict check_vector_add(const Device& device, View<float> c);
Verdict check_transpose(const Device& device, View<float> out, std::size_t width, std::size_t height);
Verdict check_fill(const Device& device, View<float> out, float alpha);
Verdict check_axpby(const Device& device, View<float> out, float alpha, float beta);

/// Of fill_random_odd().
std::int64_t sum_of_odds(std::size_t n);
/// For a sum that has no rounding.
Verdict check_exact_sum(double sum, double expected);

/// Of fill_powers(). `roundings` is the most that lie between an input and the total.
Verdict check_dot(double result, std::size_t n, std::size_t roundings);
Verdict check_exact_dot(u128 result, std::size_t n);

}  // namespace lucida::lab
