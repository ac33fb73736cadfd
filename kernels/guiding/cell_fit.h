// Fits a cell's lobes to the rays that left it, by weighted expectation-maximisation. The lobes that it had
// before are the starting point and the prior.
#pragma once

#include "kernels/guiding/cell_samples.h"

namespace lucida::kernels {

/// Works about the cell's centre, in units of its width.
class CellFit {
 public:
  /// `prior` may be null.
  LUCIDA_HD CellFit(const CellSamples& samples, const CellHistory& history, const GuidingCell* prior,
                    const CellHistory* prior_history, u32 facing)
      : samples_(samples), centre_(history.centre), width_(history.width) {
    if (prior == nullptr) {
      spread_evenly(facing);
    } else {
      cell_.ambient = prior->ambient;
      for (int k = 0; k < kLobes; ++k) {
        const GuidingLobe lobe = prior->lobes[k];
        cell_.lobes[k] = {(lobe.focus - centre_) / width_, lobe.variance_and_weight};
      }
      shares_ = prior_history->shares;
      prior_light_ = (history.iterations - 1) * prior_history->ray_light;
    }
    prior_ = cell_;
    prior_shares_ = shares_;
    float sum = 0;
    samples_.for_each([&](u32 vertex) { sum += ray(vertex).weight; });
    light_ = CellSamples::sum(sum) / static_cast<float>(samples_.size());
  }

  LUCIDA_HD void fit() {
    constexpr int kSteps = 3;
    for (int step = 1; step <= kSteps && light_ > 1e-30F && light_ < 1e30F; ++step) {
      const Sums sums = expect();
      if (!(sums.mass > 0 && is_finite(sums.mass + sums.total))) return;
      maximise(sums);
      if (step < kSteps) reseed(sums);
    }
  }

  LUCIDA_HD void store(GuidingCell& cell, CellHistory& history) const {
    cell.ambient = cell_.ambient / mean_total_;
    for (int k = 0; k < kLobes; ++k) {
      const GuidingLobe lobe = cell_.lobes[k];
      cell.lobes[k] = {centre_ + width_ * lobe.focus,
                       BfloatPair::of(lobe.variance(), lobe.weight() / mean_total_)};
    }
    history.shares = shares_;
    history.ray_light = (prior_light_ + (is_finite(light_) ? light_ : 0)) / history.iterations;
  }

 private:
  /// The range of a focus's distance.
  static constexpr float kFarthest = 1e3F;
  static constexpr float kNearest = 1;
  /// One over the variance of a focus's nearness about that of the hits.
  static constexpr float kRidge = 4;
  static constexpr float kLeastVariance = 1e-4F;
  static constexpr float kLeastWeight = 1e-4F;
  static constexpr float kLeastAmbient = 0.1F;
  static constexpr float kMostSurprise = 16;
  static constexpr float kSeedVariance = 0.02F;
  static constexpr float kSeedWeight = 0.2F;

  struct TrainingRay {
    vec3 origin;
    vec3 direction;
    /// The light that it reflects, over its density.
    float weight;
    float pdf;
    float material_pdf;
    /// One over the distance to what it hit.
    float nearness;
  };

  /// Over the rays, each weighted by its light and by the lobe's responsibility for it.
  struct LobeSums {
    float mass = 0;
    float mass_squared = 0;
    /// Of the ray's direction less the lobe's axis.
    vec3 error{0};
    float error_squared = 0;
    /// Of the way from the ray's origin to the centre, across the axis.
    vec3 shift{0};
    float shift_squared = 0;
    float error_shift = 0;
    float nearness = 0;
    /// The mass that the mixture itself predicts.
    float predicted = 0;
  };

  struct Sums {
    std::array<LobeSums, kLobes> lobes;
    float mass = 0;
    float ambient_mass = 0;
    float ambient_predicted = 0;
    float total = 0;
    /// The second moment of the rays' light under this mixture, and the largest term of that.
    float moment = 0;
    float worst = 0;
    u32 worst_vertex = 0;
  };

  LUCIDA_HD TrainingRay ray(u32 index) const {
    const PathVertex vertex = load(samples_.records.vertices + index);
    const float pdf = vertex.densities.first();
    const float material_pdf = vertex.densities.second();
    const bool counts = vertex.continues != 0 && pdf > 0 && vertex.credit() > 0;
    return {(vertex.position - centre_) / width_,
            unpack_direction(vertex.direction),
            counts ? vertex.credit() * vertex.albedo() * (material_pdf / pdf) : 0,
            pdf,
            material_pdf,
            fminf(vertex.nearness() * width_, 1 / kNearest)};
  }

  /// Over the hemisphere, with 70% of a matte surface's light.
  LUCIDA_HD void spread_evenly(u32 facing) {
    vec3 normal(0);
    normal[static_cast<int>(facing / 2)] = facing % 2 == 0 ? -1 : 1;
    const auto count = static_cast<float>(kLobes);
    cell_.ambient = 0.3F;
    for (int k = 0; k < kLobes; ++k) {
      const vec3 axis = Frame::around(normal).to_world(sample_cap(lattice_point(k, kLobes), 1));
      cell_.lobes[k] = {axis * kFarthest, BfloatPair::of(1 / count, 4.4F / count)};
      shares_[k] = 0.7F / count;
    }
  }

  LUCIDA_HD void add_ray(u32 vertex, Sums& sums) const {
    const TrainingRay r = ray(vertex);
    const BsdfProxy bsdf = load(samples_.records.vertices + vertex).bsdf();
    // By lobe: the light that it would sample, the density of this ray in that, and the light that it leaves
    // to the BSDF.
    std::array<float, kLobes> by_lobe;
    std::array<float, kLobes> densities;
    std::array<float, kLobes> by_bsdf;
    for (int k = 0; k < kLobes; ++k) {
      const GuidingLobe& lobe = cell_.lobes[k];
      const vec3 axis = lobe.axis(r.origin);
      const LobeProduct product = LobeProduct::of(bsdf, lobe, axis);
      by_lobe[k] = product.by_lobe;
      densities[k] = product.by_lobe * lobe.pdf(axis, r.direction);
      by_bsdf[k] = product.by_bsdf;
    }
    float unguided = cell_.ambient;
    for (const float light : by_bsdf) unguided += light;
    float total = unguided;
    float density = unguided * r.material_pdf;
    for (int k = 0; k < kLobes; ++k) {
      total += by_lobe[k];
      density += densities[k];
    }
    sums.total += total;
    if (!(r.weight > 0 && density > 0)) return;
    // Variance comes from the rays that bring more than the mixture expects, so those count for more (Rath
    // and others 2020).
    const float surprise = r.weight / light_ * r.pdf * total / density;
    const float mass = r.weight / light_ * sqrtf(fminf(surprise, kMostSurprise));
    const float moment = r.weight / light_ * surprise;
    sums.moment += moment;
    if (moment > sums.worst) {
      sums.worst = moment;
      sums.worst_vertex = vertex;
    }
    sums.mass += mass;
    sums.ambient_mass += mass / density * unguided * r.material_pdf;
    sums.ambient_predicted += mass / total * unguided;
#pragma unroll
    for (int k = 0; k < kLobes; ++k) {
      LobeSums& sum = sums.lobes[k];
      sum.predicted += mass / total * by_lobe[k];
      if (densities[k] < 0.01F * density) continue;
      const float own = mass / density * densities[k];
      const vec3 axis = cell_.lobes[k].axis(r.origin);
      const vec3 error = r.direction - axis;
      const vec3 shift = dot(r.origin, axis) * axis - r.origin;
      sum.mass += own;
      sum.mass_squared += own * own;
      sum.error += own * error;
      sum.error_squared += own * length_squared(error);
      sum.shift += own * shift;
      sum.shift_squared += own * length_squared(shift);
      sum.error_shift += own * dot(error, shift);
      sum.nearness += own * r.nearness;
    }
  }

  LUCIDA_HD Sums expect() const {
    Sums sums;
    samples_.for_each([&](u32 vertex) { add_ray(vertex, sums); });
    const auto total = [](auto&... values) { ((values = CellSamples::sum(values)), ...); };
#pragma unroll
    for (int k = 0; k < kLobes; ++k) {
      LobeSums& s = sums.lobes[k];
      total(s.mass, s.mass_squared, s.error, s.error_squared, s.shift, s.shift_squared, s.error_shift,
            s.nearness, s.predicted);
    }
    total(sums.mass, sums.ambient_mass, sums.ambient_predicted, sums.total, sums.moment);
    CellSamples::keep_largest(sums.worst, sums.worst_vertex);
    return sums;
  }

  LUCIDA_HD void maximise(const Sums& sums) {
    const float remembered = sums.mass * glm::min(prior_light_ / light_, 1e3F);
    const float one_ray = sums.mass / static_cast<float>(samples_.size());
    mean_total_ = sums.total / static_cast<float>(samples_.size());
    float ambient_share = 1;
#pragma unroll
    for (int k = 0; k < kLobes; ++k) {
      const LobeSums& sum = sums.lobes[k];
      const float old_mass = remembered * prior_shares_[k];
      ambient_share -= prior_shares_[k];
      // However bright, a ray or two cannot tell a lobe's shape.
      const float typical = glm::max(sum.mass > 0 ? sum.mass_squared / sum.mass : 0, one_ray);
      cell_.lobes[k] = refitted(cell_.lobes[k], prior_.lobes[k], sum, old_mass + typical);
      shares_[k] = (sum.mass + old_mass) / (sums.mass + remembered);
    }
    cell_.ambient =
        glm::max(reweighted(cell_.ambient, prior_.ambient, sums.ambient_mass, sums.ambient_predicted,
                            remembered * clamp01(ambient_share) + one_ray),
                 kLeastAmbient * mean_total_);
  }

  /// Up by as much as more light was found than predicted.
  static LUCIDA_HD float reweighted(float weight, float prior, float found, float predicted,
                                    float prior_mass) {
    return fminf(fmaxf((found + prior_mass) / (predicted / weight + prior_mass / prior), kLeastWeight),
                 1 / kLeastWeight);
  }

  LUCIDA_HD GuidingLobe refitted(const GuidingLobe& lobe, const GuidingLobe& prior, const LobeSums& sum,
                                 float prior_mass) const {
    const float weight = reweighted(lobe.weight(), prior.weight(), sum.mass, sum.predicted, prior_mass);
    if (!(sum.mass > 1e-20F)) return {lobe.focus, BfloatPair::of(lobe.variance(), weight)};
    const vec3 error = sum.error / sum.mass;
    const vec3 shift = sum.shift / sum.mass;
    const float error_variance = glm::max(sum.error_squared / sum.mass - length_squared(error), 0.0F);
    const float shift_variance = glm::max(sum.shift_squared / sum.mass - length_squared(shift), 0.0F);
    const float covariance = sum.error_shift / sum.mass - dot(error, shift);

    // How directions turn across the cell tells the distance of a window or a mirror image, which the hits do
    // not. With few rays, the hits are the better guess.
    const float confidence = sum.mass / (sum.mass + prior_mass);
    const float nearness = 1 / glm::max(length(lobe.focus), kNearest);
    const float prior_nearness = 1 / glm::max(length(prior.focus), kNearest);
    const float ridge = kRidge * lobe.variance() * sum.mass_squared / sqr(sum.mass) + 1e-12F;
    const float seen = (covariance + ridge * (sum.nearness / sum.mass - nearness)) / (shift_variance + ridge);
    const float fitted =
        glm::clamp(glm::mix(prior_nearness, nearness + seen, confidence), 1 / kFarthest, 1 / kNearest);
    const float turn = fitted - nearness;

    const vec3 axis = lobe.axis(vec3(0));
    const vec3 seen_axis = unit_or(axis + error - turn * shift, axis);
    const vec3 prior_axis = prior.axis(vec3(0));
    const float scatter = glm::max(error_variance - 2 * turn * covariance + sqr(turn) * shift_variance, 0.0F);
    // Half the scatter for a narrow lobe; more for a wide one, which the sphere bends.
    const float seen_variance = scatter / (2 - glm::min(0.7F * scatter, 1.0F));
    const float variance = glm::mix(prior.variance(), seen_variance, confidence) +
                           0.5F * confidence * (1 - confidence) * length_squared(seen_axis - prior_axis);
    return {unit_or(mix(prior_axis, seen_axis, confidence), axis) / fitted,
            BfloatPair::of(fminf(fmaxf(variance, kLeastVariance), GuidingLobe::kMostVariance), weight)};
  }

  /// Moves the least lobe to the ray that is worst fitted, if that matters more.
  LUCIDA_HD void reseed(const Sums& sums) {
    int least = 0;
    float share = shares_[0];
#pragma unroll
    for (int k = 1; k < kLobes; ++k) {
      if (shares_[k] < share) {
        least = k;
        share = shares_[k];
      }
    }
    if (!(sums.worst > share * sums.moment)) return;
    const TrainingRay r = ray(sums.worst_vertex);
    const GuidingLobe seed{r.origin + r.direction / glm::max(r.nearness, 1 / kFarthest),
                           BfloatPair::of(kSeedVariance, kSeedWeight * mean_total_)};
#pragma unroll
    for (int k = 0; k < kLobes; ++k) {
      if (k != least) continue;
      cell_.lobes[k] = prior_.lobes[k] = seed;
      prior_shares_[k] = 0;
      shares_[k] = 1;
    }
  }

  CellSamples samples_;
  vec3 centre_;
  float width_;
  GuidingCell cell_{};
  GuidingCell prior_{};
  std::array<float, kLobes> shares_{};
  std::array<float, kLobes> prior_shares_{};
  /// The mean weight of these rays, and the sum of those of the iterations that are remembered.
  float light_ = 0;
  float prior_light_ = 0;
  /// Of the mixture, over the vertices.
  float mean_total_ = 1;
};

}  // namespace lucida::kernels
