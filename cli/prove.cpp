#include "props/proofs/report/prove.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/adapters/runtime_choice.h"
#include "props/proofs/report/contract_text.h"
#include "support/errors.h"
#include "support/files.h"

#include <algorithm>

namespace sendcheck::cli {
namespace {

std::filesystem::path queries_file(const std::filesystem::path& folder, std::string_view subject) {
  std::string name(subject.substr(0, std::min<std::size_t>(subject.find(' '), 200)));
  std::ranges::replace(name, '/', '_');
  return folder / (name + ".smt2");
}

/// A proof that ends early writes nothing, and an earlier run's queries must not stand in for it.
void remove_old_queries(const ProveOptions& options, const std::filesystem::path& input,
                        std::string_view subject) {
  if (options.smt2.empty()) {
    return;
  }
  const std::filesystem::path file = queries_file(options.smt2, subject);
  std::error_code error;
  if (std::filesystem::equivalent(file, input, error)) {
    throw InputError("--smt2 would overwrite " + input.string());
  }
  if (std::filesystem::is_regular_file(file, error)) {
    // A link is written through, so it is emptied and kept.
    if (std::filesystem::is_symlink(file, error)) {
      write_file(file, "");
    } else if (std::filesystem::remove(file, error); error) {
      throw EnvironmentError("cannot remove " + file.string() + ": " + error.message());
    }
  }
}

void write_queries(const std::filesystem::path& folder, const proofs::Report& report) {
  std::string text;
  for (const std::string& query : report.queries) {
    text += query + "(reset)\n";
  }
  write_file(queries_file(folder, report.subject), text);
}

proofs::ContractFlags contract_flags(const ProveOptions& options) {
  const auto read = [](const std::optional<std::string>& text, auto parse) {
    return text ? std::optional(parse(*text)) : std::nullopt;
  };
  return {options.stride,
          options.key_offset,
          read(options.params, proofs::parse_parameters),
          read(options.key, proofs::parse_key),
          read(options.finds, proofs::parse_finds),
          read(options.returns, proofs::parse_returns),
          options.max_count};
}

Case judge(const ProveOptions& options, const proofs::Report& report) {
  const Status status = report.verdict == proofs::Verdict::proved    ? Status::passed
                        : report.verdict == proofs::Verdict::refuted ? Status::failed
                                                                     : Status::undecided;
  if (!options.quiet || status != Status::passed) {
    say(render(report) + "\n");
  }
  if (!report.queries.empty()) {
    write_queries(options.smt2, report);
  }
  return {report.subject, status,         render(report),
          report.seconds, report.summary, report.assumptions};
}

} // namespace

Suite prove(const ProveOptions& options) {
  const bool keep_queries = !options.smt2.empty();
  Suite suite{"proofs"};
  show_progress("proving");
  if (!options.binary.empty()) {
    remove_old_queries(options, options.binary, options.symbol);
    const proofs::SearchTarget target{options.binary, options.symbol, contract_flags(options)};
    suite.cases = {judge(options, prove_search(target, keep_queries))};
    return suite;
  }
  const std::filesystem::path library =
      fuzz::RuntimeChoice::parse(options.runtime).builtin_library();
  const std::vector<proofs::SearchTarget> searches = proofs::shipped_searches(library);
  for (const proofs::SearchTarget& search : searches) {
    remove_old_queries(options, library, search.symbol);
  }
  for (const char* subject : {proofs::cache_probe_subject, proofs::categories_subject}) {
    remove_old_queries(options, library, subject);
  }
  for (const proofs::SearchTarget& search : searches) {
    suite.cases.push_back(judge(options, prove_search(search, keep_queries)));
  }
  suite.cases.push_back(judge(options, proofs::prove_cache_probe(library, keep_queries)));
  suite.cases.push_back(judge(options, proofs::prove_categories(keep_queries)));
  suite.summary = "searches, cache probe and categories: " + suite.counts();
  if (!options.quiet) {
    say(suite.summary + "\n");
  }
  return suite;
}

} // namespace sendcheck::cli
