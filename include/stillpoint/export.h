#pragma once

/* These macros mark the symbols that the shared libraries export. All other symbols are hidden. The macros are not
 * part of the stable API. */
#if defined(_WIN32)
#define STILLPOINT_CLASS
#if defined(STILLPOINT_STATIC)
#define STILLPOINT_API
#elif defined(STILLPOINT_BUILDING)
#define STILLPOINT_API __declspec(dllexport)
#else
#define STILLPOINT_API __declspec(dllimport)
#endif
#else
#define STILLPOINT_CLASS __attribute__((visibility("default")))
#define STILLPOINT_API __attribute__((visibility("default")))
#endif
