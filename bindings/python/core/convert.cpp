#include "core/convert.h"

#include <fmt/format.h>

namespace stillpoint::python {
namespace {

[[noreturn]] void wrong_type(nb::handle value, const char* name, std::string_view wanted) {
  PyErr_Clear();
  throw nb::type_error(fmt::format("'{}' must be {}, not {}", name, wanted, nb::inst_name(value).c_str()).c_str());
}

}  // namespace

nb::object from_package(const char* name) {
  // The reference is never released, because the interpreter may be gone by the time that statics are destroyed.
  static const nb::handle package = nb::module_::import_("stillpoint").release();
  return package.attr(name);
}

nb::str decoded(std::string_view text) {
  PyObject* const result = PyUnicode_DecodeUTF8(text.empty() ? "" : &text.front(), std::ssize(text), "replace");
  if (result == nullptr) nb::raise_python_error();
  return nb::steal<nb::str>(result);
}

double read_number(nb::handle value, const char* name) {
  const double number = PyFloat_AsDouble(value.ptr());
  if (number == -1.0 && PyErr_Occurred() != nullptr) wrong_type(value, name, "one number");
  return number;
}

bool read_flag(nb::handle value, const char* name) {
  // A string is refused, because "false" and "none" would count as true.
  if (PyNumber_Check(value.ptr()) == 0) wrong_type(value, name, "True or False");
  return read_number(value, name) != 0.0;
}

std::uint64_t read_integer(nb::handle value, const char* name, std::int64_t low, std::uint64_t high) {
  const nb::object whole = nb::steal(PyNumber_Index(value.ptr()));
  if (!whole.is_valid()) wrong_type(value, name, "an integer");
  if (whole < nb::int_(low) || whole > nb::int_(high))
    throw nb::value_error(fmt::format("'{}' is {}, which is out of range", name, nb::str(whole).c_str()).c_str());
  return PyLong_AsUnsignedLongLongMask(whole.ptr());
}

std::string read_string(nb::handle value, const char* name) {
  if (!nb::isinstance<nb::str>(value) && !nb::isinstance<nb::bytes>(value) && !nb::isinstance<nb::bytearray>(value))
    wrong_type(value, name, "str or bytes");
  const nb::bytes bytes(nb::isinstance<nb::str>(value) ? value.attr("encode")("utf-8", "surrogateescape")
                                                       : nb::borrow(value));
  return {bytes.c_str(), bytes.size()};
}

DoubleArray read_doubles(nb::handle value, const char* name, std::size_t count, bool repeated) {
  auto array = nb::cast<DoubleArray>(from_package("_arrays").attr("contiguous")(value, name));
  if (repeated ? array.size() % count != 0 : array.size() != count)
    throw nb::value_error(fmt::format("'{}' has {} numbers: give {}", name, array.size(), count).c_str());
  return array;
}

nb::object read_field(nb::handle record, const char* record_name, const char* class_name, const char* field) {
  if (class_name == nullptr) return record.attr("get")(field);
  if (!nb::isinstance(record, from_package(class_name)))
    wrong_type(record, record_name, fmt::format("a stillpoint.{}", class_name));
  return record.attr(field);
}

}  // namespace stillpoint::python
