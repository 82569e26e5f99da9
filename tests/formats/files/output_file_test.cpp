#include "formats/files/output_file.h"

#include <csignal>
#include <cstring>

#include "formats/files/descriptors.h"
#include "formats/images/picture.h"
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

TEST(SyncToDisk, SucceedsOrReturnsTheCause) {
  const Folder folder;
  folder.write("a.txt", "text");
  EXPECT_EQ(sync_to_disk(folder / "a.txt"), 0);
  EXPECT_EQ(sync_to_disk(folder / "gone.txt"), ENOENT);
  EXPECT_EQ(sync_to_disk(-1), EBADF);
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

TEST(OutputFile, AProgramThatIsKilledLeavesNothing) {
  const Folder folder;
  const auto write_and_die = [&] {
    OutputFile file(folder / "a");
    file.stream() << "half" << std::flush;
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(write_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(folder.file_count(), 0);
}

TEST(OutputFile, ALargePictureIsDrawnAndWrittenInBands) {
  const Folder folder;
  std::vector<int> tops;
  const auto draw = [&](const Rows& rows) {
    tops.push_back(rows.top);
    DepthPicture band = blank_depth(16384, rows.count_in(730));
    band.meters.front() = static_cast<float>(rows.top + 1);
    return band;
  };
  write_pfm(16384, 730, draw, folder / "a.pfm");
  EXPECT_EQ(tops, (std::vector{720, 0}));
  const std::string bytes = folder.read("a.pfm");
  const auto first_of_row = [&](std::size_t row) {
    float value = 0;
    std::memcpy(&value, &bytes[bytes.size() - (row + 1) * 16384 * sizeof value], sizeof value);
    return value;
  };
  EXPECT_EQ(std::pair(first_of_row(0), first_of_row(720)), std::pair(1.0F, 721.0F));
}

}  // namespace
}  // namespace stillpoint::engine::test
