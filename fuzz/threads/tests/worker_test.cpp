#include "fuzz/threads/worker.h"

#include <gtest/gtest.h>
#include <thread>

namespace sendcheck::fuzz {
namespace {

using namespace std::chrono_literals;

TEST(Worker, ASecondInterruptDoesNotCostTheNextTurn) {
  std::atomic<bool> has_begun = false, may_end = false, has_ended = false;
  Worker worker([&](Worker& self) {
    self.await_turn();
    has_begun = true;
    while (!may_end) {
      std::this_thread::yield();
    }
    has_ended = true;
    self.hand_back();
  });
  worker.give_turn();
  while (!has_begun) {
    std::this_thread::yield();
  }
  worker.interrupt();
  EXPECT_TRUE(worker.has_handed_back(60s));
  worker.interrupt();
  may_end = true;
  worker.give_turn();
  EXPECT_TRUE(worker.has_handed_back(60s));
  EXPECT_TRUE(has_ended);
  worker.release();
  EXPECT_TRUE(worker.join(60s));
}

} // namespace
} // namespace sendcheck::fuzz
