#pragma once

#include <deque>

#include "formats/files/output_file.h"
#include "world/site/terrain.h"

// Writes a site's terrain as a world for another simulator: one XML file, and a folder beside it for what that refers
// to.
namespace stillpoint::engine {

enum class Simulator : std::uint8_t { mujoco, gazebo };

/// Returns the simulator whose format a file's extension stands for.
std::optional<Simulator> simulator_of(const std::filesystem::path& path);

/// What an export wrote.
struct SimulatorReport {
  SiteGrid grid;
  std::size_t hulls = 0;
};

/// Throws an `Error`, and changes no file, if an option is out of range or a file may not be replaced.
SimulatorReport export_for_simulator(const SiteGround& site, const Ephemeris& ephemeris, Simulator simulator,
                                     const std::filesystem::path& path, const ExportOptions& options);

/// The files of one export, which get their names only once they are all complete.
class SimulatorFiles {
 public:
  SimulatorFiles(const std::filesystem::path& path, bool overwrite);

  std::ostream& main() { return files_.front().stream(); }
  /// Starts a file in the folder.
  std::ostream& asset(std::string_view name);
  /// Returns an asset's path from the main file, escaped for XML.
  [[nodiscard]] std::string reference(std::string_view name) const;
  /// Returns the main file's name without its extension, with only the characters that both formats allow in a name.
  [[nodiscard]] std::string model_name() const;
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path folder_;
  std::deque<OutputFile> files_;
};

/// What both formats are written from.
struct SimulatorScene {
  Terrain terrain;
  Range heights;   ///< Holds the terrain's heights, and is never a single value.
  glm::dvec3 sun;  ///< The direction toward the sun. If that is down, it is a direction that lights the ground.
};

/// Writes the ground's colors as a PNG whose top is north.
void write_ground_colors(const Terrain& terrain, std::ostream& stream);
void write_mjcf(const SimulatorScene& scene, SimulatorFiles& files);
void write_sdf(const SimulatorScene& scene, SimulatorFiles& files);

}  // namespace stillpoint::engine
