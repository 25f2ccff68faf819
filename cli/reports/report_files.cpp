#include "cli/reports/report_files.h"

#include "cli/reports/outputs.h"
#include "support/errors.h"
#include "support/files.h"

#include <fmt/format.h>

namespace sendcheck::cli {
namespace fs = std::filesystem;
namespace {

// It stays if another program has appended since.
void take_back(const fs::path& file, std::string_view appended) try {
  if (const std::string text = appended.empty() ? "" : read_file(file);
      !text.empty() && text.ends_with(appended)) {
    std::error_code unwritable; // The next write reports it.
    fs::resize_file(file, text.size() - appended.size(), unwritable);
  }
} catch (const InputError&) {
  return; // The file is gone, and the next write makes it again.
}

} // namespace

std::optional<std::string> ReportFiles::vet(const std::vector<fs::path>& inputs) {
  std::optional<std::string> refusal;
  for (File& file : files) {
    try {
      refuse_overwriting(file.flag, file.path, inputs);
      for (const File* other = files.data(); other != &file && !file.path.empty(); ++other) {
        if (!other->path.empty() && !is_stream(file.path) && lies_in(file.path, other->path) &&
            lies_in(other->path, file.path)) {
          throw InputError(
              fmt::format("{} and {} both name {}", other->flag, file.flag, file.path.string()));
        }
      }
    } catch (const InputError& error) {
      refusal = refusal.value_or(error.what());
      file.path.clear();
    }
  }
  return refusal;
}

void ReportFiles::start(const std::string& command, const std::string& subject) {
  const std::string cause = "the run has not finished";
  const Outcome unfinished{
      command, subject, {{command, {{"run", Status::undecided, cause}}, cause}}};
  for (File& file : files) {
    if (file.path.empty() || is_stream(file.path)) {
      continue;
    }
    try {
      const std::string text = file.render(unfinished);
      (file.appends ? append_file : write_file)(file.path, text);
      file.placeholder = file.appends ? text : "";
    } catch (const EnvironmentError&) {
      // finish() reports it. Even a full disk lets the earlier report be emptied.
      if (std::error_code absent; !file.appends) {
        fs::resize_file(file.path, 0, absent);
      }
    }
  }
}

std::vector<std::string> ReportFiles::finish(const Outcome& outcome) {
  std::vector<std::string> errors;
  for (const File& file : files) {
    try {
      if (!file.path.empty()) {
        take_back(file.path, file.placeholder);
        (file.appends ? append_file : write_file)(file.path, file.render(outcome));
      }
    } catch (const EnvironmentError& error) {
      errors.emplace_back(error.what());
    }
  }
  return errors;
}

} // namespace sendcheck::cli
