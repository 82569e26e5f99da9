// Makes Windows's arguments, streams and console behave as the rest of the program expects.

#include <cstdio>
#include <vector>

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include "base/errors.h"
#include "cli/gis/gis_functions.h"
#include "cli/program.h"

namespace stillpoint::engine::app {

GisFunctions require_gis(const char* const* /*argv*/) {
  throw_error<std::runtime_error>(
      "this command needs GDAL, which the Windows program lacks: run it on Linux, or in WSL");
}

}  // namespace stillpoint::engine::app

int wmain(int argc, wchar_t** wide) {
  std::vector<std::string> arguments(argc);
  std::vector<const char*> pointers(argc + 1);
  for (int k = 0; k < argc; ++k) {
    std::string& text = arguments[k];
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide[k], -1, nullptr, 0, nullptr, nullptr));
    WideCharToMultiByte(CP_UTF8, 0, wide[k], -1, text.data(), static_cast<int>(text.size()), nullptr, nullptr);
    pointers[k] = text.c_str();
  }
  // Pipes then carry the same bytes as on other systems, and a byte 26 does not end the input.
  for (std::FILE* stream : {stdin, stdout}) {
    if (_isatty(_fileno(stream)) == 0) _setmode(_fileno(stream), _O_BINARY);
  }
  // The progress bar clears its line with an escape sequence.
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; GetConsoleMode(console, &mode) != 0)
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  const int status = stillpoint::engine::app::run_program(argc, pointers.data());
  SetConsoleOutputCP(code_page);
  return status;
}
