// The extension module `stillpoint._core`. It only converts values and errors. The classes that users see are in the
// package beside this folder, and everything that they do is done by the library.

#include <sstream>

#include "core/calls.h"
#include "formats/images/png.h"

namespace stillpoint::python {
namespace {

void raise_as(nb::handle kind, const std::exception& error) {
  PyErr_SetObject(kind.ptr(), decoded(error.what()).ptr());
}

/// Given a number, `OSError` makes itself into the subclass for that number, such as `FileNotFoundError`.
void raise_os_error(int number, const std::exception& error) {
  const nb::object instance = nb::handle(PyExc_OSError)(number, decoded(error.what()));
  PyErr_SetObject(instance.type().ptr(), instance.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const NotFound& error) {
    raise_as(from_package("NotFoundError"), error);
  } catch (const Pending& error) {
    raise_as(from_package("PendingError"), error);
  } catch (const FileError& error) {
    raise_os_error(static_cast<int>(error.cause()), error);
  } catch (const Error& error) {
    raise_as(PyExc_ValueError, error);
  } catch (const ConnectionRefused& error) {
    raise_os_error(ECONNREFUSED, error);
  } catch (const std::system_error& error) {
    raise_os_error(error.code().value(), error);
  } catch (const std::runtime_error& error) {
    // The library reports the failures of disks and networks this way.
    raise_as(PyExc_OSError, error);
  }
}

Bytes encode_png(const std::string& rgb, int width, int height) {
  if (width < 1 || height < 1 || rgb.size() != std::size_t{3} * width * height)
    throw Error("the pixels are not a picture of this size");
  std::ostringstream stream;
  engine::write_png_rows(width, height, engine::PngPixel::rgb, stream,
                         [&](int y) { return &rgb[std::size_t{3} * width * y]; });
  return {std::move(stream).str()};
}

}  // namespace
}  // namespace stillpoint::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_core, module) {
  using namespace stillpoint::python;
  // A daemon thread or an interactive session may rightly keep a world until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  LibraryCall::initialize();
  module.attr("version") = STILLPOINT_VERSION;
  define(module, "encode_png", encode_png, "rgb", "width", "height");
  define_world(module);
  define_client(module);
  define_server(module);
}
