// The arithmetic that a kernel's file states its launch shape in.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace lucida::lab::live {

/// Gives a name's value, or throws.
using NameLookup = std::function<double(std::string_view)>;

/// One value for each expression of a list with commas, in real numbers: + - * / << ( ) min max ceil floor
/// and sizeof of a plain type. A sum in brackets is divided as in C, rounding down. Throws an Error that says
/// what it could not read.
std::vector<double> evaluate(std::string_view list, const NameLookup& lookup);

}  // namespace lucida::lab::live
