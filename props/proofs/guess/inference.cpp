#include "props/proofs/guess/inference.h"

#include "props/proofs/guess/cuts.h"
#include "props/proofs/guess/describe.h"
#include "props/proofs/guess/invariant.h"
#include "props/proofs/guess/ranking.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/run/lifted_run.h"
#include "props/proofs/run/samples.h"

#include <algorithm>

namespace sendcheck::proofs {
namespace {

constexpr std::size_t visits_per_run = 34, most_rounds = 40;

/// What is guessed about one cut.
struct Draft {
  std::vector<Register> live;
  std::vector<Visit> visits = {};
  std::size_t visits_admitted = 0;
  std::map<Register, std::vector<Role>> rejected = {};
  std::map<Register, RoleGuess> roles = {};
  std::unique_ptr<Invariant> invariant = {};
};

/// Drafts a certificate from runs, and weakens it wherever the checker finds it not to be kept.
class Attempt {
public:
  Attempt(const Search& search, const std::set<std::size_t>& cuts, Vocabulary vocabulary,
          Solver& solver)
      : search_(search), precondition_(Specification(search).precondition()),
        vocabulary_(vocabulary), solver_(solver) {
    for (const std::size_t node : cuts) {
      drafts_.emplace(node, Draft{search.program.live_at(node)});
    }
  }

  void observe(const std::vector<SearchInput>& inputs) {
    std::vector<std::size_t> left(search_.program.nodes.size());
    for (const SearchInput& input : inputs) {
      // In a null list, a pointer to the start would look like one to nothing.
      if (input.first == 0 || drafts_.empty()) {
        continue;
      }
      const auto sample = std::make_shared<const Sample>(search_, input);
      for (const auto& each : drafts_) {
        left[each.first] = visits_per_run;
      }
      run_lifted(search_.program, search_.contract, input, [&](const State<std::uint64_t>& state) {
        if (left[state.node] > 0) {
          --left[state.node];
          Draft& draft = drafts_.at(state.node);
          Visit& visit = draft.visits.emplace_back(Visit{sample, {}});
          for (const Register reg : draft.live) {
            visit.values.push_back(
                low_bits(state[reg], search_.program.nodes[state.node].live[index_of(reg)]));
          }
        }
      });
    }
  }

  enum class Ending : std::uint8_t { accepted, failed, stopped };

  Ending run(const FailureHandler& handle) {
    for (std::size_t round = 0; round < most_rounds; ++round) {
      write_certificate();
      Judgement judgement = check_certificate(search_, certificate_, solver_);
      const auto is_about_draft = [](const Failure& failure) {
        return failure.claim >= Claim::roles;
      };
      const bool is_kept = judgement.failure_of(Claim::roles) == nullptr &&
                           judgement.failure_of(Claim::facts) == nullptr;
      if (is_kept) {
        std::erase_if(judgement.failures,
                      [](const Failure& each) { return each.claim == Claim::terminates; });
        with_precondition([&] {
          if (const std::optional<Model> unranked =
                  add_ranks(certificate_, judgement.arrivals, solver_)) {
            judgement.failures.push_back({Claim::terminates, "", *unranked});
          }
        });
      }
      if (std::ranges::any_of(judgement.failures, [&](const Failure& each) {
            return (each.claim != Claim::terminates || is_kept) && handle(each);
          })) {
        return Ending::stopped;
      }
      // What fails under these facts also fails under weaker ones, unless a role is wrong.
      if (is_kept || (judgement.failure_of(Claim::roles) == nullptr &&
                      !std::ranges::all_of(judgement.failures, is_about_draft))) {
        return judgement.failures.empty() ? Ending::accepted : Ending::failed;
      }
      weaken(judgement);
    }
    return Ending::failed;
  }

  [[nodiscard]] Inference result() const {
    Inference inference{certificate_, {}};
    for (const auto& [node, cut] : certificate_) {
      inference.descriptions.push_back(describe(search_, node, cut, *drafts_.at(node).invariant));
    }
    return inference;
  }

private:
  void with_precondition(const std::function<void()>& work) {
    const Solver::Scope scope(solver_);
    solver_.assume(precondition_);
    work();
  }

  static std::vector<Model> new_states(Draft& draft) {
    std::vector<Model> states;
    for (; draft.visits_admitted < draft.visits.size(); ++draft.visits_admitted) {
      const Visit& visit = draft.visits[draft.visits_admitted];
      Model state;
      for (const Variable fixed : {ghost::lower, ghost::upper, ghost::count}) {
        state[fixed] = visit.sample->fixed.at(fixed);
      }
      for (const auto& [reg, guess] : draft.roles) {
        if (guess.role.unit != 0) {
          state[ghost::counter(reg)] =
              guess.counter_in(visit, static_cast<std::size_t>(std::ranges::find(draft.live, reg) -
                                                               draft.live.begin()));
        }
      }
      state[ghost::key] = visit.sample->input.key;
      states.push_back(std::move(state));
    }
    return states;
  }

  void update(std::size_t node, Draft& draft) {
    std::map<Register, RoleGuess> roles;
    for (std::size_t position = 0; position < draft.live.size(); ++position) {
      const Register reg = draft.live[position];
      if (const auto guess =
              guess_role(search_, node, position, draft.visits, draft.rejected[reg])) {
        roles[reg] = *guess;
      }
    }
    if (!draft.invariant || roles != draft.roles) {
      draft.roles = std::move(roles);
      draft.visits_admitted = 0;
      draft.invariant =
          std::make_unique<Invariant>(search_, draft.roles, new_states(draft), vocabulary_);
    }
    for (const Model& state : new_states(draft)) {
      draft.invariant->admit(state, false);
    }
  }

  void write_certificate() {
    certificate_.clear();
    for (auto& [node, draft] : drafts_) {
      update(node, draft);
      with_precondition([&, &own = draft] { own.invariant->choose_facts(solver_); });
      Cut& cut = certificate_[node] = {.facts = draft.invariant->facts()};
      for (const auto& [reg, guess] : draft.roles) {
        cut.roles[reg] = guess.role;
      }
    }
  }

  void weaken(const Judgement& judgement) {
    for (const Arrival& arrival : judgement.arrivals) {
      Draft& draft = drafts_.at(arrival.to);
      for (const Register reg : arrival.misfits) {
        draft.rejected[reg].push_back(draft.roles.at(reg).role);
      }
      if (judgement.failure_of(Claim::roles) == nullptr) {
        with_precondition([&] { admit_arrival(arrival, *draft.invariant); });
      }
    }
    for (const Failure& failure : judgement.failures) {
      if (failure.claim != Claim::terminates) {
        observe(inputs_towards(failure, search_.contract));
      }
    }
  }

  void admit_arrival(const Arrival& arrival, Invariant& invariant) {
    solver_.assume(arrival.premise);
    while (const auto before = solver_.model_of(
               negation(substitute(all_of(invariant.facts()), arrival.counters)))) {
      Model after = *before;
      for (const auto& [variable, value] : arrival.counters) {
        after[variable] = value.value_in(*before);
      }
      invariant.admit(after, true);
    }
  }

  const Search& search_;
  Formula precondition_;
  Vocabulary vocabulary_;
  Solver& solver_;
  std::map<std::size_t, Draft> drafts_;
  Certificate certificate_;
};

} // namespace

Inference infer_certificate(const Search& search, const std::vector<SearchInput>& inputs,
                            Solver& solver, const FailureHandler& handle) {
  std::vector<std::set<std::size_t>> placements = {quiet_cuts(search.program)};
  if (std::set<std::size_t> heads = loop_heads(search.program); heads != placements[0]) {
    placements.push_back(std::move(heads));
  }
  std::optional<Inference> first;
  for (const Vocabulary vocabulary :
       {Vocabulary::plain, Vocabulary::with_sentinels, Vocabulary::with_long_sums}) {
    for (const std::set<std::size_t>& cuts : placements) {
      Attempt attempt(search, cuts, vocabulary, solver);
      attempt.observe(inputs);
      try {
        if (attempt.run(handle) != Attempt::Ending::failed || cuts.empty()) {
          return attempt.result();
        }
        first = first ? first : attempt.result();
      } catch (const Undecided&) {
        if (first && solver.is_out_of_time()) {
          return *first;
        }
        if (!first && (solver.is_out_of_time() || vocabulary == Vocabulary::with_long_sums)) {
          throw;
        }
      }
    }
  }
  return *first;
}

} // namespace sendcheck::proofs
