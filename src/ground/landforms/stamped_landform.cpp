// A landform that is a heightmap, interpolated by a quadratic spline and faded out at its border.

#include <algorithm>
#include <numbers>

#include "base/random.h"
#include "ground/landforms/landform.h"
#include "ground/landforms/quadratic_spline.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine {
namespace {

class StampedLandform final : public Landform {
 public:
  StampedLandform(const Shape& shape, std::shared_ptr<const GrayImage> heightmap, const StampOptions& options)
      : image_(std::move(heightmap)),
        size_(image_->width, image_->height),
        options_(options),
        pixel_(options.extent / std::max(size_.x, size_.y)),
        place_(shape, options.center, glm::dvec2(size_) * pixel_, options.heading) {
    spine = {shape.site(options.center)};
    // The projection shortens distances on a globe by less than this.
    reach = 0.56 * glm::length(place_.meters());
    detail = std::min(2.0 * pixel_, options.falloff);
    Hasher hasher;
    for (const double number : {options.center.lat, options.center.lon, options.extent, options.heading,
                                options.amplitude, options.offset, options.falloff, 1.0 * size_.x})
      hasher.add_number(number);
    int steepest = 0;
    for (int y = 0; y < size_.y; ++y) {
      for (int x = 0; x < size_.x; ++x) {
        const int own = sample(x, y);
        steepest = std::max({steepest, std::abs(sample(x + 1, y) - own), std::abs(sample(x, y + 1) - own)});
        heights.include(height_of(own));
        hasher.add_bits(own);
      }
    }
    digest = hasher.value();
    steepness_.mark = 1.01 * std::numbers::sqrt2 * 1.5 / options.falloff;
    steepness_.height = 1.01 * std::numbers::sqrt2 * std::abs(options.amplitude) * steepest / (65535.0 * pixel_);
  }

  [[nodiscard]] Sample at(const Site& site) const override {
    const std::optional<glm::dvec2> point = is_near(site, 0.0) ? place_.point_of(site) : std::nullopt;
    if (!point) return {};
    const glm::dvec2 inset = glm::min(*point, 1.0 - *point) * place_.meters() / options_.falloff;
    const double mark = noise::smooth_step(inset.x) * noise::smooth_step(inset.y);
    const glm::dvec2 pixels = *point * glm::dvec2(size_);
    const glm::ivec2 cell(pixels);
    const double gray = quadratic_spline(pixels - glm::dvec2(cell),
                                         [&](int i, int j) { return sample(cell.x + i - 1, cell.y + j - 1); });
    return {height_of(gray) * mark, mark};
  }

  [[nodiscard]] bool is_near(const Site& site, double radius) const override {
    return glm::distance(site.at, spine.front().at) < reach + radius;
  }

  [[nodiscard]] Steepness steepness(const Site& site, double radius) const override {
    if (!is_near(site, radius)) return {};
    const glm::dvec2 point = place_.point_of(site).value_or(glm::dvec2(0.0));
    const glm::dvec2 inset = glm::min(point, 1.0 - point) * place_.meters();
    if (std::min(inset.x, inset.y) > options_.falloff + 1.01 * radius) return {steepness_.height, 0.0};
    return {steepness_.height + steepness_.mark * std::max(-heights.low, heights.high), steepness_.mark};
  }

 private:
  [[nodiscard]] int sample(int x, int y) const {
    return image_
        ->samples[static_cast<std::size_t>(std::clamp(y, 0, size_.y - 1)) * size_.x + std::clamp(x, 0, size_.x - 1)];
  }
  [[nodiscard]] double height_of(double gray) const { return options_.offset + options_.amplitude * gray / 65535.0; }

  std::shared_ptr<const GrayImage> image_;
  glm::ivec2 size_;
  StampOptions options_;
  double pixel_;
  MapRectangle place_;
  Steepness steepness_;  ///< That of the picture alone, and that of the border's fade.
};

}  // namespace

std::shared_ptr<const Landform> stamped_landform(const Shape& shape, std::shared_ptr<const GrayImage> heightmap,
                                                 const StampOptions& options) {
  return std::make_shared<StampedLandform>(shape, std::move(heightmap), options);
}

}  // namespace stillpoint::engine
