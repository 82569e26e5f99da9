// The scripts' check of the system, and CMake's search for libraries under other names than Debian's.

#include "support/shell.h"

namespace stillpoint::engine::test {
namespace {

struct BuildSetup : ShellTest {
  /// Has the scripts install nothing, on a system with this description and with the folder first on the PATH.
  int install_on(const std::string& os_release) {
    folder.write("os-release", os_release);
    return shell("PATH=$PWD:$PATH bash -euo pipefail -c 'source \"" STILLPOINT_SOURCE
                 "/scripts/setup.sh\"; os_release=os-release; install_packages'");
  }

  /// Configures a project that has these commands, and that finds packages only under the folder's `prefix`.
  int configure(const std::string& commands) {
    folder.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.25)\nproject(trial NONE)\ninclude(\"" STILLPOINT_SOURCE
                 "/cmake/dependencies.cmake\")\n" +
                     commands);
    return shell(
        "rm -rf build && PKG_CONFIG_LIBDIR=$PWD/prefix cmake -G Ninja -B build -DCMAKE_PREFIX_PATH=$PWD/prefix");
  }
};

TEST_F(BuildSetup, AnOldSystemIsToldTheOldestSupportedReleases) {
  for (const char* old : {"ID=ubuntu\nVERSION_ID=\"22.04\"\n", "ID=debian\nVERSION_ID=\"11\"\n",
                          "ID=linuxmint\nVERSION_ID=\"21.3\"\nUBUNTU_CODENAME=jammy\n"}) {
    EXPECT_EQ(install_on(std::string(old) + "PRETTY_NAME=\"Old One\"\n"), 1) << old;
    EXPECT_THAT(
        err, testing::AllOf(testing::HasSubstr("this is Old One"), testing::HasSubstr("Debian 12 and Ubuntu 24.04")));
  }
  for (const char* good :
       {"ID=ubuntu\nVERSION_ID=\"24.04\"\n", "ID=debian\nVERSION_ID=\"12\"\n", "ID=debian\n", "ID=arch\n"})
    EXPECT_EQ(install_on(good), 0) << good << err;

  folder.write("cmake", "#!/bin/sh\necho cmake version 3.9.6\n");
  std::filesystem::permissions(folder / "cmake", std::filesystem::perms::owner_all);
  EXPECT_EQ(install_on("ID=arch\n"), 1);
  EXPECT_THAT(err, testing::HasSubstr("cmake on the PATH is 3.9.6"));
}

TEST_F(BuildSetup, ALibraryIsFoundThroughItsOwnCMakePackage) {
  const std::string find =
      "stillpoint_find(a HINT \"the A library\" PKG_CONFIG a PACKAGES Acme acme TARGETS A::A acme::acme)\n";
  EXPECT_NE(configure(find), 0);
  EXPECT_THAT(err, testing::HasSubstr("needs the A library"));
  std::filesystem::create_directory(folder / "prefix");
  folder.write("prefix/acme-config.cmake", "add_library(acme::acme INTERFACE IMPORTED)");
  ASSERT_EQ(configure(find + "get_target_property(links dependency::a INTERFACE_LINK_LIBRARIES)\nmessage(${links})"), 0)
      << err;
  EXPECT_THAT(err, testing::HasSubstr("acme::acme"));
}

TEST_F(BuildSetup, BulletUnderItsPlainNameMustBeInDoublePrecision) {
  std::filesystem::create_directory(folder / "prefix");
  const std::string module = "Name: bullet\nDescription: physics\nVersion: 3.25\n";
  folder.write("prefix/bullet.pc", module);
  EXPECT_NE(configure("stillpoint_find_bullet()"), 0);
  EXPECT_THAT(err, testing::HasSubstr("USE_DOUBLE_PRECISION"));
  folder.write("prefix/bullet.pc", module + "Cflags: -DBT_USE_DOUBLE_PRECISION\n");
  EXPECT_EQ(configure("stillpoint_find_bullet()"), 0) << err;
}

}  // namespace
}  // namespace stillpoint::engine::test
