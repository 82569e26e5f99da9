#include "files/output_file.h"

#include "support/errors.h"
#include "support/folder.h"

namespace stillpoint::engine::test {
namespace {

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  const Folder folder;
  folder.write("a", "old");
  {
    OutputFile abandoned(folder / "a");
    abandoned.stream() << "half" << std::flush;
    EXPECT_EQ(folder.read("a"), "old");
  }
  EXPECT_EQ(folder.read("a"), "old");
  OutputFile file(folder / "a");
  file.stream() << "new";
  file.commit();
  EXPECT_EQ(folder.read("a"), "new");
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(OutputFile, KeepsThePermissionsOfTheFileThatItReplaces) {
  const Folder folder;
  folder.write("a", "old");
  const auto owner_only = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(folder / "a", owner_only);
  OutputFile file(folder / "a");
  file.stream() << "newer";
  file.commit();
  EXPECT_EQ(folder.read("a"), "newer");
  EXPECT_EQ(std::filesystem::status(folder / "a").permissions(), owner_only);
}

TEST(OutputFile, WritesThroughALink) {
  const Folder folder;
  folder.write("real", "old");
  std::filesystem::create_symlink(folder / "real", folder / "link");
  OutputFile file(folder / "link");
  file.stream() << "new";
  file.commit();
  EXPECT_EQ(folder.read("real"), "new");
}

TEST(OutputFile, SaysWhyItCannotWrite) {
  const Folder folder;
  EXPECT_THAT(error_of([&] { OutputFile::check(folder / "no/a.png"); }),
              AllOf(HasSubstr("no/a.png"), HasSubstr("folder that exists")));
  EXPECT_THAT(error_of([&] { OutputFile::check(folder.path()); }), HasSubstr("it is a folder"));
}

}  // namespace
}  // namespace stillpoint::engine::test
