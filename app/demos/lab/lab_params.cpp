#include "app/demos/lab/lab_params.h"

namespace lucida::lab {

ParamSpec whole_param(std::string key, std::string label, std::int64_t value, double min, double max,
                      std::string help) {
  return {.key = std::move(key),
          .label = std::move(label),
          .type = ParamType::kInt,
          .default_value = value,
          .min = min,
          .max = max,
          .logarithmic = max > 256,
          .help = std::move(help)};
}

ParamSpec choice_param(std::string key, std::string label, std::string value,
                       std::vector<std::string> choices, std::string help) {
  return {.key = std::move(key),
          .label = std::move(label),
          .type = ParamType::kChoice,
          .default_value = std::move(value),
          .choices = std::move(choices),
          .help = std::move(help)};
}

ParamSpec switch_param(std::string key, std::string label, std::string help) {
  return {.key = std::move(key),
          .label = std::move(label),
          .type = ParamType::kBool,
          .default_value = true,
          .help = std::move(help)};
}

ParamSpec length_param(const std::string& demo, std::int64_t value, double max) {
  return whole_param(demo + ".length", "Length", value, 0, max, "Elements in each array.");
}

ParamSpec block_param(const std::string& demo) {
  return whole_param(demo + ".block", "Block size", 256, 32, 1024, "Threads in a block.");
}

ParamSpec tree_block_param(const std::string& demo) {
  return choice_param(demo + ".block", "Block size", "256", {"32", "64", "128", "256", "512", "1024"},
                      "Threads in a block; the tree needs a power of two.");
}

ParamSpec blocks_param(const std::string& demo) {
  return whole_param(demo + ".blocks", "Blocks", 0, 0, 1 << 20,
                     "Blocks of the variants that stride over the array; 0 picks a number to suit the GPU.");
}

LaunchShape launch_shape(const Params& params, const std::string& demo) {
  return {static_cast<unsigned>(std::stoi(to_text(params.value(demo + ".block")))),
          static_cast<unsigned>(params.get_int(demo + ".blocks"))};
}

}  // namespace lucida::lab
