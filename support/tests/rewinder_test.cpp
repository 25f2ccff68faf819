#include "support/rewinder.h"

#include "support/files.h"
#include "support/seat.h"

#include <gtest/gtest.h>

#include <cstring>
#include <sys/mman.h>

namespace sendcheck {
namespace {

using namespace std::chrono_literals;

int global = 0;
thread_local int of_thread = 0;

class Rewinding : public testing::Test {
protected:
  /// `work` is told which piece this is, and gives an exit code.
  void start(std::function<int(int)> work, std::size_t threads = 0) {
    rewinder.emplace(
        Rewinder::Duties{[] {}, [this, own = std::move(work)] { return own(piece_.as<int>()); },
                         [] {}, &stack(), threads});
  }

  void begin(int piece) {
    piece_.as<int>() = piece;
    rewinder->begin(SameCore());
  }

  std::string run(int piece) {
    begin(piece);
    std::optional<Ending> ending;
    while (!(ending = rewinder->wait_for(10ms))) {
    }
    return rewinder->has_declined() ? "declined" : ending->describe();
  }

  CrashStack& stack() { return stack_.as<CrashStack>(); }

  std::optional<Rewinder> rewinder;

private:
  SharedMemory piece_{sizeof(int)}, stack_{sizeof(CrashStack)};
};

[[gnu::noinline]] int swap_deep_in_stack(int value) {
  std::array<volatile int, 50'000> room;
  const int old = room[0]; // NOLINT: what an earlier piece left is the point.
  room[0] = value;
  return old;
}

TEST_F(Rewinding, NoPieceSeesWhatAnotherWrote) {
  const auto on_heap = std::make_unique<int>(0);
  start([&](int piece) {
    auto* fresh = static_cast<int*>(std::calloc(1, 1 << 20));
    auto* mapped = static_cast<int*>(
        mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    int seen = swap_deep_in_stack(piece);
    for (int* place : {&global, &of_thread, on_heap.get(), fresh + piece % 200 * 1024, mapped}) {
      seen |= std::exchange(*place, piece);
    }
    return seen;
  });
  // Enough for pages to be closed, and opened again.
  for (int piece = 1; piece < 500; ++piece) {
    ASSERT_EQ(run(piece), "exit code 0") << piece;
  }
  EXPECT_TRUE(rewinder->is_fit());
}

TEST_F(Rewinding, ItGoesOnAfterACrashAndAHang) {
  static const int constant = 0;
  start([](int piece) {
    const int before = std::exchange(global, 7);
    if (piece == 1) {
      *const_cast<volatile int*>(&constant) = 1;
    } else if (piece == 2) {
      std::abort();
    } else if (piece == 3) {
      reinterpret_cast<void (*)()>(&global)();
    }
    for (volatile bool recurses = piece == 5; recurses;) {
      *static_cast<volatile char*>(alloca(1024)) = 1;
    }
    for (volatile bool spins = piece == 4; spins;) {
    }
    return before;
  });
  EXPECT_EQ(run(1), "SIGSEGV");
  EXPECT_FALSE(stack().frames().empty());
  EXPECT_EQ(run(2), "SIGABRT");
  EXPECT_EQ(run(3), "SIGSEGV");
  EXPECT_EQ(run(5), "SIGSEGV");
  EXPECT_TRUE(rewinder->is_fit());
  begin(4);
  EXPECT_FALSE(rewinder->wait_for(5ms));
  rewinder->abandon();
  if (rewinder->is_fit()) { // On a busy machine it may not have answered in time.
    EXPECT_EQ(run(0), "exit code 0");
  }
}

TEST_F(Rewinding, WhatWouldLeaveATraceIsDeclinedBeforeItHappens) {
  const TemporaryFolder folder;
  start([&](int piece) {
    if (piece == 1) {
      write_file(folder.path() / "trace", "");
    } else if (piece == 2) {
      std::signal(SIGPIPE, SIG_IGN);
    } else if (piece == 3) {
      return static_cast<int>(fork());
    } else if (piece == 4) {
      _exit(0);
    }
    return 0;
  });
  for (int piece = 1; piece <= 4; ++piece) {
    EXPECT_EQ(run(piece), "declined") << piece;
    EXPECT_EQ(run(0), "exit code 0");
  }
  EXPECT_TRUE(files_in(folder.path()).empty());
}

TEST_F(Rewinding, APieceThatWritesTooMuchEndsRightlyAndIsTheLast) {
  std::vector<char> large(16 << 20);
  start([&](int piece) {
    std::memset(large.data(), piece, large.size());
    return large.back();
  });
  EXPECT_EQ(run(5), "exit code 5");
  EXPECT_FALSE(rewinder->is_fit());
}

TEST_F(Rewinding, ThreadsAreRewoundTooWhereverTheyAre) {
  start(
      [](int piece) {
        const auto spin = [](void*) -> void* {
          for (of_thread = 1;;) {
            sched_yield();
          }
        };
        const auto look = [](void* crashes) -> void* {
          global = std::exchange(of_thread, 1);
          return crashes != nullptr ? *static_cast<void* volatile*>(crashes) : nullptr;
        };
        Seat::spare[piece % 2 == 0 ? 0 : 1].assign(spin, nullptr);
        Seat& looker = Seat::spare[piece % 2 == 0 ? 1 : 0];
        looker.assign(look, reinterpret_cast<void*>(piece % 3 == 0 ? 8 : 0));
        while (!looker.await_rest(1s)) {
        }
        return global;
      },
      2);
  for (int piece = 1; piece < 30; ++piece) {
    EXPECT_EQ(run(piece), piece % 3 == 0 ? "SIGSEGV" : "exit code 0") << piece;
  }
}

} // namespace
} // namespace sendcheck
