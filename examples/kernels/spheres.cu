// A path tracer: matte, metal and glowing spheres under a sky. Each call follows one random path,
// and Lucida averages them.
//
// @task picture
// @accumulate
#include <lucida/picture.cuh>

const int bounces = 6;          // @slider 1 16
const float roughness = 0.08F;  // @slider 0 1
const float lamp = 6;           // @slider 0 30
const float sky = 0.7F;         // @slider 0 2

enum class Finish { kMatte, kMetal, kLamp };

struct Sphere {
  float3 centre;
  float radius;
  float3 color;
  Finish finish;
};

// Every thread of a warp reads the same sphere at once, which is what constant memory is for.
__constant__ Sphere spheres[] = {{{0, -1000, 0}, 1000, {0.6F, 0.6F, 0.6F}, Finish::kMatte},
                                 {{-2.1F, 1, 0}, 1, {0.75F, 0.12F, 0.08F}, Finish::kMatte},
                                 {{0, 1, -0.6F}, 1, {0.9F, 0.9F, 0.9F}, Finish::kMetal},
                                 {{2.1F, 1, 0}, 1, {0.95F, 0.65F, 0.25F}, Finish::kMetal},
                                 {{0.7F, 0.4F, 1.6F}, 0.4F, {1, 0.75F, 0.45F}, Finish::kLamp}};

// How far along the ray it is; NaN if the ray passes by.
__device__ float distance_to(const Sphere& sphere, Ray ray) {
  const float middle = dot(sphere.centre - ray.origin, ray.direction);
  const float3 miss = ray.origin + middle * ray.direction - sphere.centre;
  return middle - sqrtf(sphere.radius * sphere.radius - dot(miss, miss));
}

__device__ float3 pixel(Pixel& p) {
  Ray ray{{0, 1.9F, 8}, normalize(float3{p.position.x, p.position.y - 0.35F, -2.8F})};
  float3 throughput{1, 1, 1};
  for (int bounce = 0; bounce < bounces; ++bounce) {
    const Sphere* nearest = nullptr;
    float distance = 1e30F;
    for (const Sphere& sphere : spheres) {
      const float t = distance_to(sphere, ray);
      if (t > 1e-3F && t < distance) {
        nearest = &sphere;
        distance = t;
      }
    }
    if (nearest == nullptr)
      return throughput * sky *
             mix(float3{1, 0.9F, 0.8F}, float3{0.3F, 0.5F, 1}, sqrtf(fmaxf(ray.direction.y, 0)));

    throughput *= nearest->color;
    if (nearest->finish == Finish::kLamp) return throughput * lamp;
    ray.origin += distance * ray.direction;
    const float3 normal = normalize(ray.origin - nearest->centre);
    // The normal plus a random unit vector is distributed as a matte surface scatters.
    ray.direction = normalize(nearest->finish == Finish::kMatte
                                  ? normal + p.random_direction()
                                  : reflect(ray.direction, normal) + roughness * p.random_direction());
    if (dot(ray.direction, normal) < 0) break;
  }
  return {0, 0, 0};
}
