#pragma once

#include <variant>

#include "ground/definition.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine::world_file {
class Table;
}

// The interface between a kind of layer, such as `dunes`, and the code that all kinds share. Each kind is a class in
// one file of kinds/, and is named once in kind_list.cpp. docs/layer-kinds.md shows how to add a kind.
namespace stillpoint::engine::terrain {

struct Block;
struct CompiledLayer;
struct LayerState;
struct Octave;

/// A key of the world file that belongs to a kind, bound to the member of the kind's class that holds its value. The
/// reader and the ground hash both work from this declaration. The member's initial value is the key's default.
struct KindKey {
  /// The member is a number within `number_limits`, a `Sum` of signals, or a text. A text is required, and the error
  /// for a missing text shows `text_example`.
  template <class Kind, class T>
  KindKey(std::string_view key, T Kind::* field, Range number_limits = {}, std::string_view text_example = {})
      : name(key), member(static_cast<T LayerKind::*>(field)), limits(number_limits), example(text_example) {}

  /// Returns a pointer to the key's value in `kind`, or null if the value is not a `T`.
  template <class T, class Kind>
  [[nodiscard]] auto* value_in(Kind& kind) const {
    const auto* field = std::get_if<T LayerKind::*>(&member);
    return field != nullptr ? &(kind.**field) : nullptr;
  }

  /// Marks a key whose effect reaches the ground hash through the fields of `Layer`, so that it is not hashed again.
  KindKey& hashed_through_layer() {
    hashed = false;
    return *this;
  }

  /// Marks a key that says in other terms what the key `other` says, so that a layer may have only one of them. Its
  /// default may be outside its limits, to show that it is absent.
  KindKey& instead_of(std::string_view other) {
    replaces = other;
    return *this;
  }

  /// Lets a key of signals be a plain number within `limits` instead. The member's default must be negative.
  template <class Kind>
  KindKey& or_number(double Kind::* field) {
    constant = static_cast<double LayerKind::*>(field);
    return *this;
  }

  std::string_view name;
  std::variant<double LayerKind::*, Sum LayerKind::*, std::string LayerKind::*> member;
  Range limits;
  std::string_view example;
  bool hashed = true;
  std::string_view replaces;
  double LayerKind::* constant = nullptr;
};

/// The size of a layer whose entry in the world file gives none.
struct LayerDefaults {
  double wavelength = 0.0;
  double amplitude_ratio = 0.0;  ///< The amplitude divided by the wavelength.
  int octaves = max_octaves;     ///< The reader lowers this so that no octave is shorter than `finest`.
  double finest = 0.04;
  /// With the key `below`, the longest wavelength is this many pixels of the elevation data. The data shows the rest.
  double pixels = 1.0;
};

/// The measured worst case of one octave, with a safety margin, in units of its amplitude and its wavelength. The
/// segment bound starts from these numbers (docs/layer-kinds.md, "One octave").
struct Roughness {
  /// How the errors of a layer's octaves add up.
  enum class Combination : std::uint8_t {
    independent,  ///< They add as squares, because their worst cases never fall on one spot.
    linked,       ///< They add as squares, but those that have reached `span` add in full.
    highest,      ///< The layer is the maximum of its octaves, so the largest error counts alone.
  };

  double span = 0.0;   ///< The largest distance from the line through two samples, however far apart they are.
  double slope = 0.0;  ///< The largest first derivative.
  double bend = 0.0;   ///< The largest second derivative.
  Combination combination = Combination::independent;
  double slope_share = 1.0;  ///< The share of `slope` and `bend` that appears in the slope that later layers read.
  /// The least change in the layer's sum that goes with a change of 1 in the mark, in amplitudes of the finest octave.
  double mark_rise = 0.25;
};

/// What the shared code needs to know about a kind, given the values of its keys.
struct KindTraits {
  Range range;               ///< The values of one octave, in amplitudes.
  Range mark_range;          ///< The values of the mark. It stays {0, 0} for a kind without a mark.
  double steepness = 0.0;    ///< The largest slope of an octave, in amplitudes per wavelength.
  double sharpness = 1.0;    ///< How many times finer its sharpest bends are than those of gradient noise.
  double min_samples = 2.0;  ///< A grid leaves out an octave that has fewer samples per wavelength.
  Roughness roughness;
  double drag = 0.0;         ///< How far `LayerState::flow` displaces the first octaves, in wavelengths.
  bool has_weight = false;   ///< The kind uses `LayerState::weight`.
  bool has_flow = false;     ///< The kind uses `LayerState::flow`.
  bool has_slope = false;    ///< The kind adds to `LayerState::slope` in each octave that has `exports_slope`.
  bool reads_slope = false;  ///< `start` reads the slope of the earlier layers.
  bool has_runs = false;     ///< The kind implements `add_run`, and needs `Block::up` only for slopes.
  bool has_fine = false;     ///< `add_run` also takes octaves of `Precision::fine`.
  /// The kind is an overlay that leaves nothing of the earlier layers, and reads none of them at a site.
  bool replaces_ground = false;
  /// The kind is an overlay that adds a `Layer::landform`, and reads none of the earlier layers.
  bool is_placed = false;

  [[nodiscard]] bool has_mark() const { return mark_range.span() > 0.0; }
};

/// A kind of layer, with the values of its own keys. Each layer has its own object, which is constant once the world
/// file is read, so all threads share it. Functions are called for a block of sites, never for each site.
///
/// A kind adds up octaves. The shared code then shapes and masks the sum, and adds it to the height. A kind that does
/// anything else to the height derives from `OverlayKind`.
class LayerKind {
 public:
  using Floats = noise::Plane<float>;

  virtual ~LayerKind() = default;

  /// Returns the value of `kind` in a world file.
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::vector<KindKey> keys() const { return {}; }
  [[nodiscard]] virtual LayerDefaults defaults(const Shape& shape) const { return {shape.radius() / 16, 0.02}; }
  [[nodiscard]] virtual KindTraits traits() const = 0;

  /// Is called once all of a layer's keys are read, to check them against each other and to derive values from them.
  /// Reports a mistake through `table`, which throws an `Error` with the line.
  virtual void complete(const world_file::Table& /*table*/, Layer& /*layer*/) {}

  /// Works out anything that is constant for an octave, once its wavelength and amplitude are set.
  virtual void plan_octave(Octave& /*octave*/) const {}

  /// Sets the state before the first octave, if zeros and a weight of 1 will not do. It may read the earlier layers
  /// only if the kind has `reads_slope` or a key of signals.
  virtual void start(Block& /*block*/, LayerState& /*state*/) const {}

  /// Adds one octave to the state. `block.points` has the sites on the layer's lattice.
  virtual void add_octave(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const = 0;

  /// Adds the octaves from `first` up to `end` at once, and keeps `state.landform` up to date. This is an optional fast
  /// path for blocks of one site, and the only path for fine octaves. It must give the same bits as `add_octave`.
  virtual void add_run(const CompiledLayer& /*layer*/, int /*first*/, int /*end*/, Block& /*block*/,
                       LayerState& /*state*/) const {}

  /// Adds to the `error` of the segment in each lane what `start` may pass on from the errors of its inputs: the
  /// kind's keys of signals and the slope (docs/layer-kinds.md, "Steering").
  virtual void add_start_error(const CompiledLayer& /*layer*/, const noise::ActiveLanes& /*lanes*/,
                               const Floats& /*signal_error*/, const Floats& /*slope_error*/, Floats& /*error*/) const {
  }
};

/// Returns a new object of each kind, with its keys at their defaults.
std::vector<std::shared_ptr<LayerKind>> make_layer_kinds();

/// The keys that format 1 was released with. Its ground hash has a slot for each in every layer, in this order, and a
/// layer whose kind lacks the key has the number given here. The list never changes: later keys are hashed by name.
inline constexpr std::array<std::pair<std::string_view, double>, 11> format_1_number_keys{
    {{"bias", 0.7},
     {"feedback", 2.0},
     {"rounding", 0.1},
     {"damping", 0.0},
     {"drag", 0.0},
     {"onset", 0.3},
     {"branching", 1.0},
     {"density", 1.0},
     {"age", 0.7},
     {"complex_diameter", 15000.0},
     {"wind", 90.0}}};
inline constexpr std::string_view format_1_signal_key = "relief";

}  // namespace stillpoint::engine::terrain
