#include "props/proofs/prove.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/runtime_choice.h"

namespace sendcheck::cli {

Suite prove(const ProveOptions& options) {
  const proofs::SearchTarget target =
      options.binary.empty()
          ? proofs::shipped_search(fuzz::RuntimeChoice::parse(options.runtime).builtin_library())
          : proofs::SearchTarget{options.binary, options.symbol, options.stride,
                                 options.key_offset};
  show_progress("proving " + target.symbol);
  const proofs::Report report = proofs::prove_search(target);
  const Status status = report.verdict == proofs::Verdict::proved    ? Status::passed
                        : report.verdict == proofs::Verdict::refuted ? Status::failed
                                                                     : Status::undecided;
  if (!options.quiet || status != Status::passed) {
    say(render(report));
  }
  return {"proofs", {{report.subject, status, render(report), report.seconds}}, report.summary};
}

} // namespace sendcheck::cli
