// The command line. This is the only file that includes CLI11, which is slow to compile.
#include "cli/options.h"
#include "cli/reports/reports.h"
#include "cli/terminal.h"
#include "support/errors.h"
#include "support/files.h"

#include <CLI/CLI.hpp>

#include <csignal>

using namespace sendcheck;
using namespace sendcheck::cli;

namespace {

class CommandLine {
public:
  CommandLine() {
    app_.set_version_flag("--version", "sendcheck " SENDCHECK_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Example: sendcheck check\n`sendcheck COMMAND --help` lists a command's flags.\n\n"
        "Exit codes: 0 all agree or proved; 1 a finding, a failed expectation or a refuted\n"
        "proof; 2 bad usage or input; 3 undecided.");
    add_check();
    add_replay();
    add_fuzz();
    add_minimize();
    add_export();
    add_props();
    add_prove();
    add_corpus();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : exit_code(Status::bad_input);
    } catch (const InputError& error) {
      stop(Status::bad_input, error.what());
    } catch (const std::exception& error) {
      stop(Status::undecided, std::string("sendcheck: ") + error.what());
    }
    clear_progress();
    if (app_.get_subcommands().empty()) {
      complain(app_.help());
      return exit_code(Status::bad_input);
    }
    const Outcome outcome{app_.get_subcommands().front()->get_name(), subject(),
                          std::move(suites_)};
    Status status = worst(outcome.suites);
    for (const ReportFile& report : reports_) {
      try {
        if (!report.file.empty()) {
          report.write(report.file, report.render(outcome));
        }
      } catch (const EnvironmentError& error) {
        complain(std::string("sendcheck: ") + error.what());
        status = std::max(status, Status::undecided);
      }
    }
    return exit_code(status);
  }

private:
  struct ReportFile {
    const char *flag, *help;
    std::string (*render)(const Outcome&);
    void (*write)(const std::filesystem::path&, std::string_view) = write_file;
    std::filesystem::path file = {};
  };

  /// Reports are still written, or CI would show those of an earlier run, which may have passed.
  void stop(Status status, const std::string& cause) {
    complain(cause);
    const std::string name = app_.get_subcommands().front()->get_name();
    suites_ = {{name, {{"run", status, cause}}, cause.substr(0, cause.find('\n'))}};
  }

  [[nodiscard]] std::string subject() const {
    const CLI::Option* runtime = app_.get_subcommands().front()->get_option_no_throw("--runtime");
    return !prove_.binary.empty()                       ? prove_.binary.string()
           : runtime != nullptr && runtime->count() > 0 ? runtime->results().back()
                                                        : "builtin";
  }

  [[nodiscard]] bool wants_html() const { return !reports_.back().file.empty(); }

  CLI::App* command(const char* name, const char* purpose, const char* example,
                    std::string& runtime, CLI::App* parent = nullptr) {
    CLI::App* added = (parent != nullptr ? *parent : app_).add_subcommand(name, purpose);
    added->footer(std::string("Example: ") + example);
    added
        ->add_option(
            "--runtime", runtime,
            "builtin (default), builtin:PATH, gcc, libobjc2:PATH, objfw:PATH or plugin:PATH")
        ->type_name("KIND[:LIBRARY]");
    return added;
  }

  CLI::App* checking(CLI::App* added) {
    for (ReportFile& report : reports_) {
      added->add_option(report.flag, report.file)
          ->description(report.help)
          ->type_name("FILE")
          ->group("Reports");
    }
    return added;
  }

  static void add_known(CLI::App* added, std::vector<std::filesystem::path>& known) {
    added->add_option("--known", known, "Scenarios of known defects, which do not fail the run")
        ->type_name("PATH")
        ->allow_extra_args(false);
  }

  void add_check() {
    CLI::App* added = checking(command("check", "Corpus, properties, proofs and a short fuzz run",
                                       "sendcheck check --junit results.xml", check_.runtime));
    added->add_option("--seed", check_.seed, "Seed for properties and fuzzing (default 1)");
    added->add_option("--runs", check_.runs, "Scenarios to fuzz, within 40 seconds (default 15000)")
        ->check(CLI::Range(1L, 1L << 60).description(""));
    added->add_option("--out", check_.out, "Where findings go, if any (default sendcheck-out)")
        ->type_name("DIR");
    add_known(added, check_.known);
    added->callback([this] {
      check_.with_evidence = wants_html();
      suites_ = check(check_);
    });
  }

  void add_replay() {
    CLI::App* added = checking(command("replay", "Run scenarios on the runtime and on the model",
                                       "sendcheck replay --explain my.scn", replay_.runtime));
    added->add_option("PATH", replay_.paths, "Scenario files, or folders of .scn files")
        ->required()
        ->type_name("");
    added->add_flag("--explain", replay_.explain, "Show the way that each lookup takes");
    add_known(added, replay_.known);
    added->callback([this] {
      replay_.with_evidence = wants_html();
      suites_ = {replay(replay_)};
    });
  }

  void add_fuzz() {
    CLI::App* added =
        checking(command("fuzz", "Search for scenarios on which runtime and model differ",
                         "sendcheck fuzz --time 600 --jobs 2", fuzz_.runtime));
    added->add_option("--time", fuzz_.time, "Stop after this long (default 60, without --runs)")
        ->type_name("SECONDS")
        ->check(CLI::Range(1U, 100'000'000U).description(""));
    added->add_option("--runs", fuzz_.runs, "Stop after this many inputs")
        ->check(CLI::Range(1L, 1L << 60).description(""));
    added->add_option("--seed", fuzz_.seed, "Random seed (default: a new one, which is printed)");
    added->add_option("--jobs", fuzz_.jobs, "Fuzzing processes (default 1)")
        ->check(CLI::Range(1U, 256U).description(""));
    added->add_option("--out", fuzz_.out, "Findings and reports (default sendcheck-out)")
        ->type_name("DIR");
    added
        ->add_option("--corpus", fuzz_.corpus,
                     "Inputs to resume from and add to (default OUT/corpus)")
        ->type_name("DIR");
    added->add_flag("--no-seeds", fuzz_.no_seeds,
                    "Leave out the seed corpus that comes with sendcheck");
    added->add_flag("--stop-at-first", fuzz_.stop_at_first, "End the run at its first finding");
    added
        ->add_option("--threads", fuzz_.threads,
                     "Concurrent scenarios (default some; none for a plugin)")
        ->check(CLI::IsMember({"none", "some", "only", "free"}));
    add_known(added, fuzz_.known);
    added->callback([this] { suites_ = {cli::fuzz(fuzz_)}; });
  }

  void add_minimize() {
    CLI::App* added = command("minimize", "Shrink a failing scenario or libFuzzer artifact",
                              "sendcheck minimize crash-1a2b -o small.scn", minimize_.runtime);
    added->add_option("FILE", minimize_.file, "The failing scenario")->required()->type_name("");
    added->add_option("-o,--output", minimize_.output, "Where to write (default: standard output)")
        ->type_name("OUT");
    added
        ->add_option("--evidence", minimize_.evidence,
                     "Also write a summary, reproducer and picture")
        ->type_name("DIR");
    added->callback([this] { minimize(minimize_); });
  }

  void add_export() {
    CLI::App* added = app_.add_subcommand("export", "Turn a scenario into a self-checking program");
    added->footer("Example: sendcheck export --objc my.scn -o main.m");
    added->add_flag("--objc")->description("Write Objective-C, for this runtime")->required();
    added->add_option("FILE", export_.file, "The scenario")->required()->type_name("");
    added->add_option("-o,--output", export_.output, "Where to write (default: standard output)")
        ->type_name("OUT");
    added->callback([this] { export_scenario(export_); });
  }

  void add_props() {
    CLI::App* added = checking(
        command("props", "Run the properties", "sendcheck props --seed 7", props_.runtime));
    added->add_option("--seed", props_.seed, "Random seed (default 1)");
    added->callback([this] { suites_ = {props(props_)}; });
  }

  void add_prove() {
    CLI::App* added = checking(
        command("prove", "Prove the runtime's lookup, or your own search, from machine code",
                "sendcheck prove --binary libmine.so --symbol find --stride 24", prove_.runtime));
    auto* binary =
        added->add_option("--binary", prove_.binary, "Your ELF file (default: the runtime)")
            ->type_name("FILE")
            ->check(CLI::ExistingFile);
    auto* symbol = added->add_option("--symbol", prove_.symbol, "The function")->type_name("NAME");
    auto* stride =
        added->add_option("--stride", prove_.stride, "Size of an entry")->type_name("BYTES");
    auto* offset =
        added->add_option("--key-offset", prove_.key_offset, "Place of its key (default 0)")
            ->type_name("BYTES");
    added->add_option("--smt2", prove_.smt2, "Write the queries here, for another solver")
        ->type_name("DIR");
    binary->needs(symbol, stride)->excludes("--runtime");
    for (CLI::Option* option : {symbol, stride, offset}) {
      option->needs(binary);
    }
    added->callback([this] { suites_ = {prove(prove_)}; });
  }

  void add_corpus() {
    CLI::App* corpus = app_.add_subcommand("corpus", "Merge corpora, or keep a finding");
    corpus->require_subcommand(1);
    corpus->footer("Example: sendcheck corpus merge corpus laptop/corpus server/corpus");

    CLI::App* merge = command("merge", "Join corpora, and prune what adds no coverage",
                              "sendcheck corpus merge corpus laptop/corpus server/corpus",
                              merge_.runtime, corpus);
    merge->add_option("OUT", merge_.out, "The corpus to add to and prune")
        ->required()
        ->type_name("");
    merge->add_option("IN", merge_.inputs, "Corpora to take from, which are not changed")
        ->type_name("");
    merge->callback([this] { merge_corpora(merge_); });

    CLI::App* keep = corpus->add_subcommand("keep", "Make a finding a regression");
    keep->footer(
        "Example: sendcheck corpus keep sendcheck-out/findings/wrong-duplicate regressions");
    keep->add_option("FINDING", keep_.finding,
                     "A finding's folder, a folder of those, or a scenario")
        ->required()
        ->type_name("");
    keep->add_option("DIR", keep_.folder, "The folder of regressions, for `replay`")
        ->required()
        ->type_name("");
    keep->callback([this] { keep_finding(keep_); });
  }

  CLI::App app_{"Checks Objective-C message dispatch against a reference model.", "sendcheck"};
  CheckOptions check_;
  ReplayOptions replay_;
  FuzzOptions fuzz_;
  MinimizeOptions minimize_;
  ExportOptions export_;
  PropsOptions props_;
  ProveOptions prove_;
  MergeOptions merge_;
  KeepOptions keep_;
  std::array<ReportFile, 4> reports_{{
      {"--junit", "Write the results as JUnit XML", junit_report},
      {"--json", "Write the results as JSON", json_report},
      {"--markdown", "Append a summary, as to $GITHUB_STEP_SUMMARY", markdown_report, append_file},
      {"--html", "Write a report that is one self-contained page", html_report},
  }};
  std::vector<Suite> suites_;
};

} // namespace

int main(int argc, char** argv) {
  // Past a limit on file size, a write then fails as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    complain(std::string("sendcheck: ") + error.what());
    return exit_code(Status::undecided);
  }
}
