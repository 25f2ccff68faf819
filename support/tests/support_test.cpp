#include "support/child.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/library.h"
#include "support/shared_memory.h"

#include <gtest/gtest.h>

#include <csignal>

namespace sendcheck {
namespace {

TEST(Child, ReportsExitCodeAndSignal) {
  EXPECT_EQ(Child([] { return 7; }).wait().describe(), "exit code 7");
  EXPECT_EQ(Child([] { return raise(SIGSEGV); }).wait().describe(), "SIGSEGV");
}

TEST(Child, DiesWithItsOwner) {
  pid_t pid = 0;
  {
    Child child([] { return pause(); });
    pid = child.pid();
    EXPECT_FALSE(child.wait_for(std::chrono::milliseconds(1)));
  }
  EXPECT_NE(kill(pid, 0), 0);
}

TEST(Child, PassesArgumentsAsText) {
  const TemporaryFolder folder;
  const auto output = folder.path() / "out";
  EXPECT_TRUE(Child(Command{{"echo", "$HOME; `id`"}, {}, output}).wait().succeeded());
  EXPECT_EQ(read_file(output), "$HOME; `id`\n");
}

TEST(SharedMemory, KeepsWhatACrashedChildWrote) {
  const SharedMemory memory(sizeof(int));
  Child([&] {
    memory.as<int>() = 42;
    return raise(SIGKILL);
  }).wait();
  EXPECT_EQ(memory.as<int>(), 42);
}

TEST(Files, RefusesMissingOversizedAndFolder) {
  const TemporaryFolder folder;
  write_file(folder.path() / "new/file", "12345");
  EXPECT_EQ(read_file(folder.path() / "new/file", 5), "12345");
  EXPECT_THROW(read_file(folder.path() / "new/file", 4), InputError);
  EXPECT_THROW(read_file(folder.path() / "missing"), InputError);
  EXPECT_THROW(read_file(folder.path()), InputError);
  EXPECT_THROW(write_file(folder.path() / "new/file/below", ""), EnvironmentError);
}

TEST(Library, NamesAMissingSymbol) {
  try {
    (void)Library::open_system("libm.so.6")["objc_msgSend"];
    FAIL();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "libm.so.6 does not export objc_msgSend");
  }
}

} // namespace
} // namespace sendcheck
