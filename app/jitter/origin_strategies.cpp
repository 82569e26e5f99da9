#include "jitter/origin_strategies.h"

#include <map>
#include <utility>
#include <vector>

#include "base/space/stepped_origin.h"

namespace stillpoint::engine {
namespace {

/// Transforms points as a view matrix does: it rotates them, and then adds a translation that was itself rotated in
/// floats.
void transform(const glm::vec3& camera, const glm::mat3& rotation, std::span<const glm::vec3> points,
               std::span<glm::vec3> seen) {
  const glm::vec3 translation = -(rotation * camera);
  for (std::size_t k = 0; k < points.size(); ++k) seen[k] = rotation * points[k] + translation;
}

/// Stores floats relative to the world's origin.
class Naive : public OriginStrategy {
 public:
  void store(std::span<const ExactPosition> objects) override {
    stored.clear();
    for (const ExactPosition& object : objects) stored.push_back(from_origin(object));
  }
  void draw(const ExactPosition& camera, const glm::mat3& rotation, std::span<glm::vec3> seen) override {
    transform(from_origin(camera), rotation, stored, seen);
  }

 protected:
  [[nodiscard]] glm::vec3 from_origin(const ExactPosition& place) const { return place.meters() - origin; }

  glm::dvec3 origin{0.0};
  std::vector<glm::vec3> stored;
};

/// Stores the same floats, and subtracts the camera's position from them in each frame.
class Shifted : public Naive {
 public:
  void draw(const ExactPosition& camera, const glm::mat3& rotation, std::span<glm::vec3> seen) override {
    const glm::vec3 shift = from_origin(camera);
    for (std::size_t k = 0; k < stored.size(); ++k) seen[k] = stored[k] - shift;
    transform(glm::vec3(0.0F), rotation, seen, seen);
  }
};

/// Stores floats relative to the last viewpoint that was chosen, as GeoVRML does.
class AtViewpoint : public Naive {
 public:
  void choose_viewpoint(const ExactPosition& viewpoint) override { origin = viewpoint.meters(); }
};

/// Stores floats relative to the center of each object's region. When the camera enters another region, every region's
/// offset from the camera's region is computed again.
class Local : public OriginStrategy {
 public:
  void store(std::span<const ExactPosition> objects) override {
    regions_.clear();
    members_.clear();
    std::map<Position, int> numbers;
    for (const ExactPosition& object : objects) {
      const Position middle = middle_of(object);
      const auto [number, is_new] = numbers.try_emplace(middle, static_cast<int>(regions_.size()));
      if (is_new) regions_.push_back({middle, middle - home_});
      members_.push_back({object.position() - middle, number->second});
    }
  }
  void draw(const ExactPosition& camera, const glm::mat3& rotation, std::span<glm::vec3> seen) override {
    if (const Position middle = middle_of(camera); std::exchange(home_, middle) != middle) {
      for (Region& region : regions_) region.offset = region.middle - home_;
    }
    for (std::size_t k = 0; k < members_.size(); ++k) seen[k] = regions_[members_[k].region].offset + members_[k].point;
    transform(camera.position() - home_, rotation, seen, seen);
  }

 private:
  static constexpr double width = 4096.0;

  struct Region {
    Position middle;
    glm::vec3 offset;
  };
  struct Member {
    glm::vec3 point;
    int region;
  };

  static Position middle_of(const ExactPosition& place) {
    return Position{} + glm::round(place.meters() / width) * width;
  }

  std::vector<Region> regions_;
  std::vector<Member> members_;
  Position home_;
};

/// Stores doubles relative to the world's origin. It subtracts the camera's position, and then converts to floats.
class Doubles : public OriginStrategy {
 public:
  void store(std::span<const ExactPosition> objects) override {
    points_.clear();
    for (const ExactPosition& object : objects) points_.push_back(object.meters());
  }
  void draw(const ExactPosition& camera, const glm::mat3& rotation, std::span<glm::vec3> seen) override {
    const glm::dvec3 eye = camera.meters();
    for (std::size_t k = 0; k < points_.size(); ++k) seen[k] = rotation * glm::vec3(points_[k] - eye);
  }

 private:
  std::vector<glm::dvec3> points_;
};

/// The base of the engine's own two strategies, which store integer positions.
class Integers : public OriginStrategy {
 public:
  void store(std::span<const ExactPosition> objects) override {
    positions.clear();
    for (const ExactPosition& object : objects) positions.push_back(object.position());
    stale = true;
  }

 protected:
  std::vector<Position> positions;
  bool stale = true;
};

/// Keeps a scene of floats, which it rebuilds from the integers after each shift of a stepped origin.
class Stepped : public Integers {
 public:
  void draw(const ExactPosition& camera, const glm::mat3& rotation, std::span<glm::vec3> seen) override {
    stale |= origin_.follow(camera.position());
    if (std::exchange(stale, false)) {
      points_.resize(positions.size());
      for (std::size_t k = 0; k < positions.size(); ++k) points_[k] = origin_.clamped(positions[k]);
    }
    transform(origin_.clamped(camera.position()), rotation, points_, seen);
  }

 private:
  SteppedOrigin origin_{{}};
  std::vector<glm::vec3> points_;
};

/// Subtracts the eye's position in integers, as the engine's object placement and vertex shaders do.
class Floating : public Integers {
 public:
  void draw(const ExactPosition& camera, const glm::mat3& rotation, std::span<glm::vec3> seen) override {
    const Position eye = camera.position();
    for (std::size_t k = 0; k < positions.size(); ++k) seen[k] = rotation * glm::vec3(positions[k] - eye);
  }
};

template <class Strategy>
std::unique_ptr<OriginStrategy> make() {
  return std::make_unique<Strategy>();
}

}  // namespace

std::unique_ptr<OriginStrategy> make_origin_strategy(std::size_t index) {
  constexpr std::array makers{make<Naive>,   make<Shifted>, make<Local>,   make<AtViewpoint>,
                              make<Doubles>, make<Stepped>, make<Floating>};
  return makers.at(index)();
}

}  // namespace stillpoint::engine
