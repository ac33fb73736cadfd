// The tasks whose answer is one number: reduction and dot.
#pragma once

#include "app/lab/live/problem.h"

namespace lucida::lab::live {

std::unique_ptr<Problem> reduction_problem(const ProblemSpec& spec);
std::unique_ptr<Problem> dot_problem(const ProblemSpec& spec);

}  // namespace lucida::lab::live
