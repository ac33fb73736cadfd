#include "app/lab/demos/lab_params.h"

namespace lucida::lab {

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
