// A landform that is a profile, swept around a place or along a path. Noise displaces the site before its distance is
// measured, which gives a cone its spurs and a canyon its bends and alcoves.

#include <algorithm>
#include <numbers>

#include "base/random.h"
#include "ground/landforms/landform.h"
#include "ground/landforms/path_distance.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine {
namespace {

constexpr int warp_octaves = 4;
/// The first octave's wavelength and, at an irregularity of 1, its amplitude, in widths of the profile.
constexpr double warp_wavelength = 0.9;
constexpr double warp_amplitude = 0.32;
/// Each octave has half the wavelength of the one before, and this share of its amplitude.
constexpr double warp_gain = 0.5;
/// The mark falls to zero over this last share of the profile's width.
constexpr double mark_fade = 0.3;

/// Returns three independent value noises, each from -1 to 1.
glm::dvec3 vector_noise(std::uint64_t seed, const glm::dvec3& at) {
  const glm::dvec3 corner = glm::floor(at);
  const glm::dvec3 weight = glm::smoothstep(0.0, 1.0, at - corner);
  const glm::vec<3, std::uint64_t> cell = glm::vec<3, std::int64_t>(corner);
  glm::dvec3 sum(0.0);
  for (std::uint64_t k = 0; k < 8; ++k) {
    const glm::vec<3, std::uint64_t> side(k & 1, k >> 1 & 1, k >> 2);
    const glm::vec<3, std::uint64_t> own = cell + side;
    const std::uint64_t bits =
        Hasher()
            .add_bits(seed + own.x * 0xd1342543de82ef95 + own.y * 0xaf251af3b0f025b5 + own.z * 0xb564ef22ec7aece5)
            .value();
    const glm::dvec3 share = glm::mix(1.0 - weight, weight, glm::dvec3(side));
    sum += (glm::dvec3(bits & 0xFFFF, bits >> 16 & 0xFFFF, bits >> 32 & 0xFFFF) * 0x1p-15 - 1.0) *
           (share.x * share.y * share.z);
  }
  return sum;
}

/// Rounds the corners of a path, by the four-point scheme of Dyn, Levin and Gregory ("A 4-Point Interpolatory
/// Subdivision Scheme for Curve Design"). Its tension is lowered beside a longer step, where it would make a loop.
std::vector<Site> subdivided(const Shape& shape, const std::vector<Site>& path) {
  std::vector<Site> finer{path.front()};
  for (std::size_t k = 0; k + 1 < path.size(); ++k) {
    const glm::dvec3 step = path[k + 1].at - path[k].at;
    const auto limited = [&](const glm::dvec3& other) {
      return other * std::min(glm::length(step) / glm::length(other), 1.0);
    };
    const glm::dvec3 before = k > 0 ? limited(path[k].at - path[k - 1].at) : step;
    const glm::dvec3 after = k + 2 < path.size() ? limited(path[k + 2].at - path[k + 1].at) : step;
    const glm::dvec3 middle = path[k].at + step / 2.0 + (before - after) / 16.0;
    finer.push_back(shape.site_under(middle));
    finer.push_back(path[k + 1]);
  }
  return finer;
}

class ProfiledLandform final : public Landform {
 public:
  ProfiledLandform(const Shape& shape, const std::vector<Site>& path, std::vector<Knot> profile, double irregularity,
                   std::uint64_t seed)
      : shape_(shape),
        profile_(std::move(profile)),
        width_(profile_.back().x),
        amplitude_(irregularity * warp_amplitude * width_),
        seed_(seed),
        distance_(shape, subdivided(shape, subdivided(shape, PathDistance(shape, path, 0.0).points())), HUGE_VAL) {
    double shift = 0.0;
    double warp_slope = 0.0;
    double amplitude = amplitude_;
    double scale = 1.0 / (warp_wavelength * width_);
    for (int octave = 0; octave < warp_octaves; ++octave) {
      shift += std::numbers::sqrt3 * amplitude;
      warp_slope += 3.0 * amplitude * scale;
      amplitude *= warp_gain;
      scale *= 2.0;
    }
    // A place is displaced less the nearer a site is to it, so that its summit stays where it was put.
    stretch_ = 1.0 + warp_slope + (is_place() ? shift / width_ : 0.0);
    spine = distance_.points();
    reach = width_ + shift;
    nearby_ = std::make_unique<PathDistance>(shape, spine, reach);
    detail = width_;
    Hasher hasher;
    hasher.add_number(irregularity).add_bits(seed);
    for (const Site& site : path) hasher.add_number(site.at.x).add_number(site.at.y).add_number(site.at.z);
    // These slopes keep the curve from overshooting (Fritsch and Butland, "A Method for Constructing Local Monotone
    // Piecewise Cubic Interpolants").
    for (std::size_t k = 0; k < profile_.size(); ++k) {
      const double before = k > 0 ? secant(k - 1) : 0.0;
      const double after = k + 1 < profile_.size() ? secant(k) : 0.0;
      slopes_.push_back(before * after > 0.0 ? 2.0 * before * after / (before + after) : 0.0);
      if (k > 0) detail = std::min(detail, profile_[k].x - profile_[k - 1].x);
      heights.include(profile_[k].y);
      hasher.add_number(profile_[k].x).add_number(profile_[k].y);
    }
    digest = hasher.value();
  }

  [[nodiscard]] Sample at(const Site& site) const override {
    const double plain = nearby_->at(site);
    if (plain >= reach) return {};
    const double distance = amplitude_ > 0.0 ? nearby_->at(warped(site, plain)) : plain;
    if (distance >= width_) return {};
    return {height_at(distance), noise::smooth_step((1.0 - distance / width_) / mark_fade)};
  }

  [[nodiscard]] bool is_near(const Site& site, double radius) const override {
    return distance_.at(site) < reach + radius;
  }

  [[nodiscard]] Steepness steepness(const Site& site, double radius) const override {
    const double middle = distance_.at(warped(site, nearby_->at(site)));
    const Range distances = Range{middle, middle}.widened(radius * stretch_);
    Steepness most;
    for (std::size_t k = 0; k + 1 < profile_.size(); ++k) {
      if (profile_[k].x <= distances.high && profile_[k + 1].x >= distances.low)
        most.height = std::max(most.height, 2.0 * std::abs(secant(k)) * stretch_);
    }
    if (distances.low < width_ && distances.high > (1.0 - mark_fade) * width_)
      most.mark = 1.5 * stretch_ / (mark_fade * width_);
    return most;
  }

 private:
  [[nodiscard]] bool is_place() const { return distance_.points().size() == 1; }
  [[nodiscard]] double secant(std::size_t k) const {
    return (profile_[k + 1].y - profile_[k].y) / (profile_[k + 1].x - profile_[k].x);
  }

  [[nodiscard]] Site warped(const Site& site, double distance) const {
    glm::dvec3 shift(0.0);
    double amplitude = amplitude_ * (is_place() ? std::min(distance / width_, 1.0) : 1.0);
    glm::dvec3 at = site.at / (warp_wavelength * width_);
    for (int octave = 0; octave < warp_octaves; ++octave, amplitude *= warp_gain, at = at * 2.0 + 0.37)
      shift += vector_noise(seed_ + octave, at) * amplitude;
    const glm::dvec3 up = shape_.up(site);
    const glm::dvec3 moved = site.at + shift - up * glm::dot(shift, up);
    return shape_.site_under(moved);
  }

  [[nodiscard]] double height_at(double distance) const {
    const auto above =
        static_cast<std::size_t>(std::ranges::upper_bound(profile_, distance, {}, &Knot::x) - profile_.begin());
    if (above == 0) return profile_.front().y;
    const Knot& from = profile_[above - 1];
    const double run = profile_[above].x - from.x;
    const double t = (distance - from.x) / run;
    return from.y + (profile_[above].y - from.y) * noise::smooth_step(t) +
           run * t * (1.0 - t) * (slopes_[above - 1] * (1.0 - t) - slopes_[above] * t);
  }

  Shape shape_;
  std::vector<Knot> profile_;
  std::vector<double> slopes_;  ///< The curve's slope at each knot.
  double width_;
  double amplitude_;
  double stretch_ = 1.0;  ///< The most that the displaced distance changes for each meter.
  std::uint64_t seed_;
  PathDistance distance_;
  std::unique_ptr<PathDistance> nearby_;  ///< The same distance, but only as far as `reach`.
};

}  // namespace

std::shared_ptr<const Landform> profiled_landform(const Shape& shape, const std::vector<Site>& path,
                                                  std::vector<Knot> profile, double irregularity, std::uint64_t seed) {
  return std::make_shared<ProfiledLandform>(shape, path, std::move(profile), irregularity, seed);
}

}  // namespace stillpoint::engine
