#include "base/thread_pool.h"

#include <atomic>
#include <future>

#include <gmock/gmock.h>

namespace stillpoint::engine {
namespace {

TEST(ThreadPool, RunsEveryPostedTaskBeforeItIsDestroyed) {
  std::atomic<int> done = 0;
  {
    ThreadPool pool(3);
    for (int task = 0; task < 100; ++task) pool.post([&] { pool.post([&] { ++done; }); });
  }
  EXPECT_EQ(done, 100);
}

TEST(ThreadPool, ALoopVisitsEachIndexOnceAndNeverSharesAThreadNumber) {
  ThreadPool pool(4);
  std::vector<int> visits(5000);
  std::array<std::atomic<int>, 4> busy{};
  pool.for_each(5000, [&](int index, int thread) {
    EXPECT_EQ(++busy.at(thread), 1);
    ++visits[index];
    --busy.at(thread);
  });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(ThreadPool, ALoopFinishesWhileEveryWorkerIsBusy) {
  std::promise<void> release;
  ThreadPool pool(2);
  const std::shared_future<void> released = release.get_future().share();
  for (int worker = 0; worker < 2; ++worker) pool.post([released] { released.wait(); });
  int sum = 0;
  pool.for_each(10, [&](int index, int /*thread*/) { sum += index; });
  EXPECT_EQ(sum, 45);
  release.set_value();
}

TEST(ThreadPool, ALoopRethrowsAndLeavesThePoolUsable) {
  ThreadPool pool(2);
  const auto fail_at_seven = [](int index, int /*thread*/) {
    if (index == 7) throw std::range_error("seven");
  };
  EXPECT_THROW(pool.for_each(100, fail_at_seven), std::range_error);
  EXPECT_NO_THROW(pool.for_each(7, fail_at_seven));
}

TEST(ThreadPool, ALoopLeavesNoWorkToTasksThatOutliveARefusedPost) {
  struct Full : Executor {
    void post(std::function<void()> task) override {
      if (kept) throw std::length_error("full");
      kept = std::move(task);
    }
    [[nodiscard]] int threads() const override { return 3; }
    std::function<void()> kept;
  } executor;
  int calls = 0;
  const std::function<void(int, int)> work = [&](int /*index*/, int /*thread*/) { ++calls; };
  EXPECT_THROW(executor.for_each(9, work), std::length_error);
  executor.kept();
  EXPECT_EQ(calls, 0);
}

}  // namespace
}  // namespace stillpoint::engine
