// The tasks whose answer is an array: vector-add, transpose, unroll and fill.
#pragma once

#include "app/lab/live/problem.h"

namespace lucida::lab::live {

std::unique_ptr<Problem> array_problem(const ProblemSpec& spec);

}  // namespace lucida::lab::live
