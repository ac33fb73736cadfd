#include "app/io/reading/image_queue.h"

#include <memory>
#include <tuple>
#include <utility>

#include "app/io/image/image_io.h"
#include "kernels/exec/parallel.h"

namespace lucida {
namespace {

/// A file's hash and size, and the address of its conversion. A file that has changed has another key.
using Content = std::tuple<std::size_t, std::size_t, std::uintptr_t>;
using Decoded = std::map<Content, std::shared_ptr<const Image8>>;

/// Replaces the images that are kept between loads, and returns the old ones.
Decoded exchange_kept(Decoded images) {
  static std::mutex mutex;
  static Decoded kept;
  const std::scoped_lock lock(mutex);
  return std::exchange(kept, std::move(images));
}

struct Job {
  Content content;
  std::string failure;
};

/// Notes an Error as the job's failure, and does nothing for a job that has one.
template <class Work>
void attempt(Job& job, const Work& work) {
  try {
    if (job.failure.empty()) work();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    job.failure = error.what();
  }
}

void leave_out_failures(const std::vector<Job>& jobs, Scene& scene) {
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].failure.empty()) continue;
    warn(scene, "texture left out: " + jobs[i].failure);
    scene.images[i] = Image8({1, 1}, {255, 255, 255, 255});
  }
  for (Material& material : scene.materials) {
    for (u32 map = 0; map < kMapCount; ++map) {
      if (!material.has_map(static_cast<Map>(map))) continue;
      if (jobs[scene.textures[material.maps[map]].image].failure.empty()) continue;
      material.map_mask &= ~(1U << map);
      // Emission maps are mostly black: without one the whole surface would glow.
      if (map == kEmissionMap) material.emission = vec3(0);
    }
  }
}

void keep(const std::vector<Job>& jobs, const Scene& scene, const Decoded& earlier) {
  Decoded images;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!jobs[i].failure.empty()) continue;
    const auto found = earlier.find(jobs[i].content);
    images[jobs[i].content] =
        found != earlier.end() ? found->second : std::make_shared<Image8>(scene.images[i]);
  }
  exchange_kept(std::move(images));
}

}  // namespace

u32 ImageQueue::request(const std::string& key, ImageSource source) {
  const auto [entry, is_new] = index_.try_emplace(key, sources_.size());
  if (is_new) sources_.push_back(std::move(source));
  return entry->second;
}

void ImageQueue::decode_into(Scene& scene, const std::function<void(std::size_t, Mesh&)>& build_mesh) const {
  const bool animated = !scene.animations.empty();
  std::vector<Job> jobs(sources_.size());
  parallel_for(jobs.size(), [&](std::size_t i) {
    Bytes bytes;
    attempt(jobs[i], [&] { bytes = sources_[i].fetch(); });
    loading_.add_unpacked(bytes.size());
    loading_.add_texels(declared_pixels(bytes));
    if (!animated) return;
    jobs[i].content = {std::hash<std::string_view>()(as_text(bytes)), bytes.size(),
                       reinterpret_cast<std::uintptr_t>(sources_[i].convert)};
  });

  // They stay kept meanwhile, since scrubbing cancels many loads.
  const Decoded earlier = exchange_kept({});
  if (animated) exchange_kept(earlier);
  const auto decode = [&](std::size_t i) {
    if (const auto found = earlier.find(jobs[i].content); found != earlier.end()) return *found->second;
    const ImageSource& source = sources_[i];
    Image8 image = decode_image(source.fetch(), source.name);
    return source.convert != nullptr ? source.convert(std::move(image)) : std::move(image);
  };

  scene.images.resize(jobs.size());
  const std::size_t total = jobs.size() + scene.meshes.size();
  std::atomic<u64> done = 0;
  loading_.report(Loading::Stage::kBuild, 0, total);
  parallel_for(total, [&](std::size_t i) {
    if (i < jobs.size()) {
      attempt(jobs[i], [&] { scene.images[i] = decode(i); });
    } else {
      build_mesh(i - jobs.size(), scene.meshes[i - jobs.size()]);
    }
    loading_.report(Loading::Stage::kBuild, ++done, total);
  });
  if (animated) keep(jobs, scene, earlier);
  leave_out_failures(jobs, scene);
}

void add_map(Scene& scene, Material& material, Map map, Texture texture) {
  texture.srgb = map == kBaseColorMap || map == kEmissionMap || map == kSpecularColorMap ||
                 map == kSheenColorMap || map == kDiffuseTransmissionColorMap;
  material.set_map(map, static_cast<u32>(scene.textures.size()));
  scene.textures.push_back(texture);
}

}  // namespace lucida
