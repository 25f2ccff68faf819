#include "cli/known.h"

#include "cli/terminal.h"

namespace sendcheck::cli {
namespace {

std::string notice(const fuzz::KnownFinding& known) {
  return known.signature
             ? "known     " + known.file.string() + " still fails (" + known.signature->text() +
                   ")\n"
             : "fixed     " + known.file.string() + " no longer fails, and can be removed\n";
}

} // namespace

void report_known(const fuzz::KnownFindings& known, Suite& suite) {
  for (const fuzz::KnownFinding& one : known.all()) {
    suite.cases.push_back({one.file.string(), Status::passed, notice(one)});
    say(notice(one));
  }
}

std::string stale_notices(const fuzz::KnownFindings& known) {
  std::string text;
  for (const fuzz::KnownFinding& one : known.all()) {
    text += one.signature ? "" : notice(one);
  }
  return text;
}

} // namespace sendcheck::cli
