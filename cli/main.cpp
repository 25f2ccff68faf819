// The command line.
#include "cli/flags.h"
#include "cli/terminal.h"
#include "support/errors.h"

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
    add_debug();
    add_coverage();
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
    refusal = refusal ? refusal : host();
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
  /// Returns why the runtime cannot be hosted. A proof only reads its library.
  std::optional<std::string> host() try {
    const CLI::App* command = app_.get_subcommands().front();
    command = command->get_subcommands().empty() || command->get_name() != "corpus"
                  ? command
                  : command->get_subcommands().front();
    const CLI::Option* runtime = command->get_option_no_throw("--runtime");
    if (runtime != nullptr && runtime->count() > 0 && command->get_name() != "prove") {
      host_runtime(runtime->results().back());
    }
    return {};
  } catch (const InputError& error) {
    return error.what();
  } catch (const EnvironmentError&) {
    work_ = [failure = std::current_exception()] { std::rethrow_exception(failure); };
    return {};
  }

  void work() try {
    work_();
    if (auto loading = suites_.empty() ? std::nullopt : reports_of_loading()) {
      suites_.push_back(std::move(*loading));
    }
  } catch (const InputError& error) {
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

  void on(const Flags& flags, const std::function<void()>& work) {
    flags.command.callback([this, work] { work_ = work; });
  }

  [[nodiscard]] std::string subject() const {
    const CLI::Option* runtime = app_.get_subcommands().front()->get_option_no_throw("--runtime");
    return !prove_.binary.empty()                       ? prove_.binary.string()
           : runtime != nullptr && runtime->count() > 0 ? runtime->results().back()
                                                        : "builtin";
  }

  void add_check() {
    Flags flags(app_, "check", "Corpus, properties, proofs and a short fuzz run",
                "check --junit results.xml");
    flags.add_subject(check_.subject);
    flags.add_toolchain(check_.subject);
    flags.add("--seed", nullptr, check_.seed, "Seed for properties and fuzzing (default 1)");
    flags.add_count("--runs", nullptr, check_.runs, 1L << 60,
                    "Scenarios to fuzz, within 40 seconds (default 15000)");
    flags.add("--out", "DIR", check_.out, "Where findings go, if any (default sendcheck-out)");
    flags.add_reports(reports_);
    on(flags, [this] {
      check_.with_evidence = reports_.wants_html();
      suites_ = check(check_);
    });
  }

  void add_replay() {
    Flags flags(app_, "replay", "Run scenarios on the runtime and on the model",
                "replay --explain my.scn");
    flags.add("PATH", "", replay_.paths, "Scenario files, or folders of .scn files");
    flags.add_subject(replay_.subject);
    flags.add_toolchain(replay_.subject);
    flags.command.add_flag("--explain", replay_.explain, "Show the way that each lookup takes");
    flags.add_reports(reports_);
    on(flags, [this] {
      replay_.with_evidence = reports_.wants_html();
      suites_ = {replay(replay_)};
    });
  }

  void add_fuzz() {
    Flags flags(app_, "fuzz", "Search for scenarios on which runtime and model differ",
                "fuzz --time 600 --jobs 2");
    flags.add_subject(fuzz_.subject);
    flags.add_toolchain(fuzz_.subject);
    flags.add_count("--time", "SECONDS", fuzz_.time, 100'000'000U,
                    "Stop after this long (default 60, without --runs)");
    flags.add_count("--runs", nullptr, fuzz_.runs, 1L << 60, "Stop after this many scenarios");
    flags.add("--seed", nullptr, fuzz_.seed, "Random seed (default: a new one, which is printed)");
    flags.add_count("--jobs", nullptr, fuzz_.jobs, 256U, "Fuzzing processes (default 1)");
    flags.add("--out", "DIR", fuzz_.out, "Findings and reports (default sendcheck-out)");
    flags.add("--corpus", "DIR", fuzz_.corpus,
              "Inputs to resume from and add to (default OUT/corpus)");
    flags.add("--lcov", "FILE", fuzz_.lcov, "Print the runtime's line coverage, and write it here");
    flags.command.add_flag("--no-seeds", fuzz_.no_seeds,
                           "Leave out the seeds and cases that come with sendcheck");
    flags.command.add_flag("--stop-at-first", fuzz_.stop_at_first,
                           "End the run at its first finding");
    flags
        .add("--threads", nullptr, fuzz_.threads,
             "Concurrent scenarios (default some; none for a plugin)")
        ->check(CLI::IsMember({"none", "some", "only", "free"}));
    flags.add_reports(reports_);
    on(flags, [this] { suites_ = {cli::fuzz(fuzz_)}; });
  }

  void add_minimize() {
    Flags flags(app_, "minimize", "Shrink a failing scenario or libFuzzer artifact",
                "minimize crash-1a2b -o small.scn");
    flags.add("FILE", "", minimize_.file, "The failing scenario");
    flags.add_subject(minimize_.subject);
    flags.add_toolchain(minimize_.subject);
    flags.add("-o,--output", "OUT", minimize_.output, "Where to write (default: standard output)");
    flags.add("--evidence", "DIR", minimize_.evidence,
              "Also write a summary, reproducer and picture");
    on(flags, [this] { minimize(minimize_); });
  }

  void add_debug() {
    Flags flags(app_, "debug", "Run one scenario without a fork, for a debugger",
                "debug --runtime gcc minimal.scn");
    flags.add("FILE", "", debug_.file, "The scenario");
    flags.add_runtime(debug_.runtime);
    on(flags, [this] { suites_ = {debug(debug_)}; });
  }

  void add_coverage() {
    Flags flags(app_, "coverage", "Show which lines of a runtime a corpus reaches",
                "coverage --runtime libobjc2:libobjc.so sendcheck-out/corpus");
    flags.add("PATH", "", coverage_.paths, "Scenario files, or folders of them");
    flags.add_runtime(coverage_.runtime, "A library that was built to count its lines")->required();
    flags.add("--lcov", "FILE", coverage_.lcov, "Also write the counts here, as lcov data");
    on(flags, [this] { coverage(coverage_); });
  }

  void add_export() {
    Flags flags(app_, "export", "Turn scenarios into self-checking programs",
                "export --objc my.scn -o main.m");
    auto* form = flags.command.add_option_group("Form");
    form->require_option(1);
    auto* objc = form->add_flag("--objc")->description(
        "Write one scenario as Objective-C, for this runtime");
    form->add_option("--suite", export_.suite, "Write a CMake project that runs on any platform")
        ->type_name("DIR");
    flags
        .add("PATH", "", export_.paths,
             "The scenario; for a suite, any corpora (default: the installed one)")
        ->required(false);
    flags
        .add("-o,--output", "OUT", export_.output, "Where --objc writes (default: standard output)")
        ->needs(objc);
    flags.add_subject(export_.subject);
    flags.command.get_option("--runtime")
        ->description("The suite's dialect: builtin (default), gcc, libobjc2, objfw or apple");
    for (const char* name : {"--runtime", "--baseline", "--known"}) {
      flags.command.get_option(name)->excludes(objc);
    }
    on(flags, [this] { export_scenario(export_); });
  }

  void add_props() {
    Flags flags(app_, "props", "Run the properties", "props --seed 7");
    flags.add_runtime(props_.runtime);
    flags.add("--seed", nullptr, props_.seed, "Random seed (default 1)");
    flags.add_reports(reports_);
    on(flags, [this] { suites_ = {props(props_)}; });
  }

  void add_prove() {
    Flags flags(app_, "prove", "Prove the runtime's lookup, or your own search, from machine code",
                "prove --binary libmine.so --symbol find --stride 24");
    flags.add_runtime(prove_.runtime);
    auto* binary =
        flags.add("--binary", "FILE", prove_.binary, "Your ELF file (default: the runtime)");
    binary->check(CLI::ExistingFile)->excludes("--runtime");
    binary->needs(
        flags.add("--symbol", "NAME", prove_.symbol, "The function, by its symbol or its C++ name")
            ->needs(binary));
    for (CLI::Option* part :
         {flags.add("--stride", "BYTES", prove_.stride,
                    "Size of an entry; needed without debug information"),
          flags.add("--key-offset", "BYTES", prove_.key_offset, "Place of its key (default 0)"),
          flags.add("--params", "LIST", prove_.params,
                    "The arguments (default key,first,count:u32), from key, key-address, first, "
                    "end, count:u32|i32|u64|i64, header:COUNT:ENTRIES and _"),
          flags.add(
              "--key", "TYPE", prove_.key,
              "u8 to u64 (default), i8 to i64, relative, relative-indirect or pointer:OFFSET"),
          flags.add("--finds", "WHAT", prove_.finds,
                    "first (default), last, any, lower, upper or floor"),
          flags.add("--returns", "FORM", prove_.returns,
                    "pointer (default) or index:i32|u32|i64|u64"),
          flags.add("--max-count", "N", prove_.max_count,
                    "Prove for lists of at most N entries")}) {
      // An unset variable must not have the default contract proved instead.
      part->needs(binary)->check([](const std::string& value) {
        return value.empty() ? "it is empty" : value.starts_with('-') ? "it is negative" : "";
      });
    }
    flags.add("--smt2", "DIR", prove_.smt2, "Write the queries here, for another solver");
    flags.add_reports(reports_);
    on(flags, [this] { suites_ = {prove(prove_)}; });
  }

  void add_corpus() {
    const char* example = "corpus merge corpus laptop/corpus server/corpus";
    CLI::App& corpus =
        Flags(app_, "corpus", "Merge corpora, keep a finding, or upgrade a known list", example)
            .command;
    corpus.require_subcommand(1);

    Flags merge(corpus, "merge", "Join corpora, and prune what adds no coverage", example);
    merge.add_runtime(merge_.runtime);
    merge.add("OUT", "", merge_.out, "The corpus to add to and prune");
    merge.add("IN", "", merge_.inputs, "Corpora to take from, which are not changed")
        ->required(false);
    on(merge, [this] { merge_corpora(merge_); });

    Flags keep(corpus, "keep", "Make a finding a regression or a known defect",
               "corpus keep sendcheck-out/findings/wrong-duplicate regressions");
    keep.add("FINDING", "", keep_.finding, "A finding's folder, a folder of those, or a scenario");
    keep.add("DIR", "", keep_.folder, "The folder of regressions, for `replay`");
    keep.add_runtime(keep_.runtime,
                     "For a scenario without a record: the library on which it fails");
    on(keep, [this] { keep_finding(keep_); });

    Flags upgrade(corpus, "upgrade", "Record what each known entry excuses",
                  "corpus upgrade known --runtime libobjc2:libobjc.so");
    upgrade.add("PATH", "", upgrade_.paths, "Known entries, or folders of them");
    upgrade.add_runtime(upgrade_.runtime, "A build that has just the known defects")->required();
    on(upgrade, [this] { suites_ = {upgrade_known(upgrade_)}; });
  }

  CLI::App app_{"Checks Objective-C message dispatch against a reference model.", "sendcheck"};
  CheckOptions check_;
  ReplayOptions replay_;
  FuzzOptions fuzz_;
  MinimizeOptions minimize_;
  DebugOptions debug_;
  CoverageOptions coverage_;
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
