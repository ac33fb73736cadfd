// The kernels that gather photons. The driver loads a file's kernels together, which takes milliseconds, so
// these have their own.
#include "kernels/integrator/shading_kernel.cuh"
#include "kernels/integrator/tail_kernel.cuh"

namespace lucida::kernels {

template void launch_shading<true>(const Device&, const RenderView&, const Wave&, int, const ShadingGrid&,
                                   const ShadingGrid&);
template void launch_tail<true>(const Device&, const RenderView&, const Wave&, int, const BvhView&);

}  // namespace lucida::kernels
