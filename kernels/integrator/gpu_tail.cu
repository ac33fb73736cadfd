#include "kernels/integrator/tail_kernel.cuh"

namespace lucida::kernels {

template void launch_tail<false>(const Device&, const RenderView&, const Wave&, int, const BvhView&);

}  // namespace lucida::kernels
