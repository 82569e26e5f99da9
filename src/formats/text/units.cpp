#include "formats/text/units.h"

#include <algorithm>
#include <numbers>
#include <vector>

namespace stillpoint::engine {
namespace {

struct Unit {
  Quantity quantity;
  double size;
  std::vector<std::string_view> names;
};

}  // namespace

std::string alphanumeric_key(std::string_view text) {
  std::string letters;
  for (const char letter : text) {
    const auto lower = static_cast<char>(letter | 0x20);
    if ((lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9')) letters += lower;
  }
  return letters;
}

std::optional<double> unit_size(Quantity quantity, std::string_view name) {
  static const std::vector<Unit> units{
      {Quantity::length, 1.0, {"m", "meter", "meters", "metre", "metres", "masl"}},
      {Quantity::length, 0.3048, {"ft", "foot", "feet", "internationalfoot", "internationalfeet"}},
      {Quantity::length, 1200.0 / 3937.0, {"usft", "ftus", "footus", "ussurveyfoot", "ussurveyfeet"}},
      {Quantity::length, 1000.0, {"km", "kilometer", "kilometers", "kilometre", "kilometres"}},
      {Quantity::length, 0.1, {"dm", "decimeter", "decimeters", "decimetre", "decimetres"}},
      {Quantity::length, 0.01, {"cm", "centimeter", "centimeters", "centimetre", "centimetres"}},
      {Quantity::length, 0.001, {"mm", "millimeter", "millimeters", "millimetre", "millimetres"}},
      {Quantity::length, 0.0254, {"inch", "inches"}},
      {Quantity::length, 304.8, {"kft"}},
      {Quantity::length, 0.9144, {"yd", "yard", "yards"}},
      {Quantity::length, 1609.344, {"mi", "mile", "miles"}},
      {Quantity::length, 1852.0, {"nmi", "nauticalmile", "nauticalmiles"}},
      {Quantity::angle, 1.0, {"deg", "degs", "degree", "degrees", "dd", "dms"}},
      {Quantity::angle, 1.0 / 60.0, {"arcmin", "arcminute", "arcminutes"}},
      {Quantity::angle, 1.0 / 3600.0, {"arcsec", "arcsecond", "arcseconds"}},
      {Quantity::angle, 180.0 / std::numbers::pi, {"rad", "radian", "radians"}},
      {Quantity::angle, 0.18 / std::numbers::pi, {"mrad", "milliradian", "milliradians"}},
      {Quantity::angle, 0.9, {"gon", "gons", "gradian", "gradians"}},
      {Quantity::time, 1.0, {"s", "sec", "secs", "second", "seconds"}},
      {Quantity::time, 1e-3, {"ms", "msec", "millisecond", "milliseconds"}},
      {Quantity::time, 1e-6, {"us", "usec", "microsecond", "microseconds"}},
      {Quantity::time, 1e-9, {"ns", "nsec", "nanosecond", "nanoseconds"}},
      {Quantity::time, 60.0, {"min", "minute", "minutes"}},
      {Quantity::time, 3600.0, {"h", "hr", "hrs", "hour", "hours"}},
      {Quantity::time, 86400.0, {"day", "days"}}};
  // Letter case is otherwise ignored, which would turn a megameter into a millimeter.
  if (name == "Mm") return quantity == Quantity::length ? std::optional(1e6) : std::nullopt;
  const std::string letters =
      name.starts_with("µ") || name.starts_with("μ") ? 'u' + alphanumeric_key(name) : alphanumeric_key(name);
  for (const Unit& unit : units) {
    if (unit.quantity == quantity && std::ranges::find(unit.names, letters) != unit.names.end()) return unit.size;
  }
  return std::nullopt;
}

}  // namespace stillpoint::engine
