// A Julia set: how soon z = z * z + c escapes, from each point z of the plane.
// c wanders by itself. Drag on the picture to steer it.
//
// @task picture
#include <lucida/picture.cuh>

const float zoom = 0.75F;    // @slider 0.5 20
const int iterations = 300;  // @slider 1 2000
const float hue = 0;         // @slider 0 1

__device__ float3 pixel(Pixel& p) {
  const float angle = 0.2F * p.time;
  const float2 c = p.pressed ? p.mouse : float2{-0.786F, 0.155F} - 0.012F * float2{cosf(angle), sinf(angle)};

  // Four points a pixel smooth the edges.
  float3 sum{};
  for (int corner = 0; corner < 4; ++corner) {
    float2 z =
        (p.position + float2{(corner & 1) - 0.5F, (corner >> 1) - 0.5F} / fminf(p.width, p.height)) / zoom;
    int i = 0;
    // A warp runs until the last of its 32 points has escaped.
    for (; i < iterations && dot(z, z) < 256; ++i) z = float2{z.x * z.x - z.y * z.y, 2 * z.x * z.y} + c;
    if (i == iterations) continue;

    const float steps = fmaxf(i + 3 - log2f(log2f(dot(z, z))), 0);  // without the bands of whole numbers
    const float3 wave = 0.5F + 0.5F * cos(0.45F * sqrtf(steps) + 6.283F * hue + float3{2.4F, 3.0F, 3.7F});
    sum += wave * wave;
  }
  return sum / 4;
}
