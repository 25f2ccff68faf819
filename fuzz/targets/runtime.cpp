// Scenarios against the runtime that lies beside this program, for OSS-Fuzz's contract:
// NAME.files/KIND.so is the library, and NAME.files/known/ its known list, if it has one.
#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/job/job.h"
#include "fuzz/known/known.h"
#include "support/errors.h"
#include "support/files.h"

namespace fs = std::filesystem;

// A runtime keeps its classes and selectors for ever.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's name.
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() {
  return 1;
}

sendcheck::fuzz::TargetRuntime sendcheck::fuzz::open_target_runtime() {
  const fs::path folder = fs::read_symlink("/proc/self/exe") += ".files";
  const std::vector<fs::path> files = files_in(folder);
  const auto library = std::ranges::find(files, ".so", &fs::path::extension);
  if (library == files.end()) {
    throw InputError(folder.string() + " has no KIND.so");
  }
  const auto choice = RuntimeChoice::parse(library->stem().string() + ':' + library->string());
  TargetRuntime target{choice.open(), false, find_target_counters(), make_code_map(), true};
  target.load_known = [known = folder / "known"](Bench& bench, Recognizer& recognizer) {
    std::vector<Signature> signatures;
    if (!fs::exists(known)) {
      return signatures;
    }
    const auto no_opinion = [](const scenario::Scenario&) { return std::optional<Failure>(); };
    for (const KnownEntry& entry : load_known({known}, {}, bench, recognizer, no_opinion)) {
      if (entry.state == KnownEntry::State::fails) {
        std::ranges::transform(entry.record.forms, std::back_inserter(signatures), Signature::of);
      }
    }
    return signatures;
  };
  return target;
}
