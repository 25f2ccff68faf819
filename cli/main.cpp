// The command line. This is the only file that includes CLI11, which is slow to compile.
#include "cli/options.h"
#include "cli/reports/report_files.h"
#include "cli/terminal.h"
#include "support/errors.h"

#include <CLI/CLI.hpp>

#include <csignal>
#include <sstream>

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
    std::optional<std::string> refusal;
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      std::ostringstream out, message;
      if (app_.exit(error, out, message) == 0) {
        say(out.str());
        return exit_code(check_output());
      }
      refusal = message.str().substr(0, message.str().find_last_not_of('\n') + 1);
    }
    if (app_.get_subcommands().empty()) {
      complain(refusal.value_or(app_.help()));
      return exit_code(Status::bad_input);
    }
    const CLI::App& chosen = *app_.get_subcommands().front();
    // From the words as they were typed, which are there after a usage error too.
    for (ReportFiles::File& report : reports_.files) {
      const CLI::Option* option = chosen.get_option_no_throw(report.flag);
      report.path = option != nullptr && option->count() > 0 ? option->results().back() : "";
    }
    if (auto clash = reports_.vet(inputs())) {
      refusal = refusal.value_or(std::move(*clash));
    }
    reports_.start(chosen.get_name(), subject());
    if (refusal) {
      stop(Status::bad_input, *refusal);
    } else {
      work();
    }
    clear_progress();
    Status status = check_output();
    status = std::max(status, worst(suites_));
    for (const std::string& error : reports_.finish({chosen.get_name(), subject(), suites_})) {
      complain("sendcheck: " + error);
      status = std::max(status, Status::undecided);
    }
    return exit_code(status);
  }

private:
  void work() try { work_(); } catch (const InputError& error) {
    stop(Status::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    stop(Status::undecided, "sendcheck: out of memory; is there a limit, such as `ulimit -v`?");
  } catch (const std::exception& error) {
    stop(Status::undecided, std::string("sendcheck: ") + error.what());
  }

  void stop(Status status, const std::string& cause) {
    complain(cause);
    const std::string name = app_.get_subcommands().front()->get_name();
    suites_ = {{name, {{"run", status, cause}}, cause.substr(0, cause.find('\n'))}};
  }

  /// Output that did not arrive is no pass.
  Status check_output() {
    const std::optional<std::string> loss = lost_output();
    if (loss) {
      complain("sendcheck: " + *loss);
      suites_.push_back({"output", {{"output", Status::undecided, *loss}}, *loss});
    }
    return loss ? Status::undecided : Status::passed;
  }

  [[nodiscard]] std::vector<std::filesystem::path> inputs() const {
    std::vector<std::filesystem::path> paths;
    for (const char* name : {"PATH", "--known", "--binary"}) {
      if (const CLI::Option* option = app_.get_subcommands().front()->get_option_no_throw(name)) {
        paths.insert(paths.end(), option->results().begin(), option->results().end());
      }
    }
    return paths;
  }

  void on(CLI::App* added, const std::function<void()>& work) {
    added->callback([this, work] { work_ = work; });
  }

  [[nodiscard]] std::string subject() const {
    const CLI::Option* runtime = app_.get_subcommands().front()->get_option_no_throw("--runtime");
    return !prove_.binary.empty()                       ? prove_.binary.string()
           : runtime != nullptr && runtime->count() > 0 ? runtime->results().back()
                                                        : "builtin";
  }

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
    for (ReportFiles::File& report : reports_.files) {
      added->add_option(report.flag, report.path)
          ->description(report.help)
          ->type_name("FILE")
          ->group("Reports");
    }
    return added;
  }

  static void add_excuses(CLI::App* added, SubjectOptions& subject) {
    added
        ->add_option("--baseline", subject.baseline,
                     "Another build of the runtime. A failure that it shares is old, and passes")
        ->type_name("KIND:PATH")
        ->check([](const std::string& value) { return value.empty() ? "it is empty" : ""; });
    added
        ->add_option("--known", subject.known,
                     "Scenarios of known defects, which do not fail the run")
        ->type_name("PATH")
        ->allow_extra_args(false);
  }

  void add_check() {
    CLI::App* added =
        checking(command("check", "Corpus, properties, proofs and a short fuzz run",
                         "sendcheck check --junit results.xml", check_.subject.runtime));
    added->add_option("--seed", check_.seed, "Seed for properties and fuzzing (default 1)");
    added->add_option("--runs", check_.runs, "Scenarios to fuzz, within 40 seconds (default 15000)")
        ->check(CLI::Range(1L, 1L << 60).description(""));
    added->add_option("--out", check_.out, "Where findings go, if any (default sendcheck-out)")
        ->type_name("DIR");
    add_excuses(added, check_.subject);
    on(added, [this] {
      check_.with_evidence = reports_.wants_html();
      suites_ = check(check_);
    });
  }

  void add_replay() {
    CLI::App* added =
        checking(command("replay", "Run scenarios on the runtime and on the model",
                         "sendcheck replay --explain my.scn", replay_.subject.runtime));
    added->add_option("PATH", replay_.paths, "Scenario files, or folders of .scn files")
        ->required()
        ->type_name("");
    added->add_flag("--explain", replay_.explain, "Show the way that each lookup takes");
    add_excuses(added, replay_.subject);
    on(added, [this] {
      replay_.with_evidence = reports_.wants_html();
      suites_ = {replay(replay_)};
    });
  }

  void add_fuzz() {
    CLI::App* added =
        checking(command("fuzz", "Search for scenarios on which runtime and model differ",
                         "sendcheck fuzz --time 600 --jobs 2", fuzz_.subject.runtime));
    added->add_option("--time", fuzz_.time, "Stop after this long (default 60, without --runs)")
        ->type_name("SECONDS")
        ->check(CLI::Range(1U, 100'000'000U).description(""));
    added->add_option("--runs", fuzz_.runs, "Stop after this many scenarios")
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
    add_excuses(added, fuzz_.subject);
    on(added, [this] { suites_ = {cli::fuzz(fuzz_)}; });
  }

  void add_minimize() {
    CLI::App* added =
        command("minimize", "Shrink a failing scenario or libFuzzer artifact",
                "sendcheck minimize crash-1a2b -o small.scn", minimize_.subject.runtime);
    added->add_option("FILE", minimize_.file, "The failing scenario")->required()->type_name("");
    added->add_option("-o,--output", minimize_.output, "Where to write (default: standard output)")
        ->type_name("OUT");
    added
        ->add_option("--evidence", minimize_.evidence,
                     "Also write a summary, reproducer and picture")
        ->type_name("DIR");
    add_excuses(added, minimize_.subject);
    on(added, [this] { minimize(minimize_); });
  }

  void add_export() {
    CLI::App* added = app_.add_subcommand("export", "Turn a scenario into a self-checking program");
    added->footer("Example: sendcheck export --objc my.scn -o main.m");
    added->add_flag("--objc")->description("Write Objective-C, for this runtime")->required();
    added->add_option("FILE", export_.file, "The scenario")->required()->type_name("");
    added->add_option("-o,--output", export_.output, "Where to write (default: standard output)")
        ->type_name("OUT");
    on(added, [this] { export_scenario(export_); });
  }

  void add_props() {
    CLI::App* added = checking(
        command("props", "Run the properties", "sendcheck props --seed 7", props_.runtime));
    added->add_option("--seed", props_.seed, "Random seed (default 1)");
    on(added, [this] { suites_ = {props(props_)}; });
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
    on(added, [this] { suites_ = {prove(prove_)}; });
  }

  void add_corpus() {
    CLI::App* corpus =
        app_.add_subcommand("corpus", "Merge corpora, keep a finding, or upgrade a known list");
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
    on(merge, [this] { merge_corpora(merge_); });

    CLI::App* keep =
        corpus->add_subcommand("keep", "Make a finding a regression or a known defect");
    keep->footer(
        "Example: sendcheck corpus keep sendcheck-out/findings/wrong-duplicate regressions");
    keep->add_option("FINDING", keep_.finding,
                     "A finding's folder, a folder of those, or a scenario")
        ->required()
        ->type_name("");
    keep->add_option("DIR", keep_.folder, "The folder of regressions, for `replay`")
        ->required()
        ->type_name("");
    keep->add_option("--runtime", keep_.runtime,
                     "For a scenario without a record: the library on which it fails")
        ->type_name("KIND[:LIBRARY]");
    on(keep, [this] { keep_finding(keep_); });

    CLI::App* upgrade = corpus->add_subcommand("upgrade", "Record what each known entry excuses");
    upgrade->footer("Example: sendcheck corpus upgrade known --runtime libobjc2:libobjc.so");
    upgrade->add_option("PATH", upgrade_.paths, "Known entries, or folders of them")
        ->required()
        ->type_name("");
    upgrade->add_option("--runtime", upgrade_.runtime, "A build that has just the known defects")
        ->required()
        ->type_name("KIND[:LIBRARY]");
    on(upgrade, [this] { suites_ = {upgrade_known(upgrade_)}; });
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
  UpgradeOptions upgrade_;
  ReportFiles reports_;
  std::function<void()> work_;
  std::vector<Suite> suites_;
};

} // namespace

int main(int argc, char** argv) {
  // Past a limit on file size, a write then fails as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  occupy_closed_streams();
  try {
    return CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    complain(std::string("sendcheck: ") + error.what());
    return exit_code(Status::undecided);
  }
}
