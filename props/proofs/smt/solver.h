// All use of Z3. Limits count work and processor time, so that a verdict does not depend on machine
// load.
#pragma once

#include "props/proofs/smt/linear.h"

#include <memory>
#include <optional>

namespace sendcheck::proofs {

enum class Answer { satisfiable, unsatisfiable, gave_up };

/// Each query as a whole SMT-LIB script, with Z3's answer as its status.
using QueryLog = std::vector<std::string>;

class Solver {
public:
  /// After `max_queries` queries, every answer is `gave_up`.
  explicit Solver(std::size_t max_queries = 200'000);
  /// Adds every query to `log`, unless that is null.
  explicit Solver(QueryLog* log) : Solver() { log_ = log; }
  ~Solver();

  /// Every answer is `gave_up` once this thread has used that much more processor time.
  void stop_after(double seconds);
  /// Whether that time is over. An interrupted solver must not be used again.
  [[nodiscard]] bool is_out_of_time() const;

  /// What is assumed while a scope lasts is forgotten when it ends.
  class Scope {
  public:
    explicit Scope(Solver& solver);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

  private:
    Solver& solver_;
  };

  void assume(const Formula& formula);
  Answer check(const Formula& formula, Model* model = nullptr);
  /// Checks SMT-LIB declarations and assertions on their own, without what has been assumed.
  Answer check_script(const char* logic, const std::string& script);

  // These throw Undecided if the solver gives up.
  bool can_hold(const Formula& formula);
  bool entails(const Formula& formula) { return !can_hold(negation(formula)); }
  std::optional<Model> model_of(const Formula& formula);

private:
  struct Z3;
  std::unique_ptr<Z3> z3_;
  std::size_t queries_left_;
  QueryLog* log_ = nullptr;
};

} // namespace sendcheck::proofs
