#include "props/proofs/smt/solver.h"

#include "props/proofs/report/undecided.h"
#include "props/proofs/smt/processor_alarm.h"

#include <fmt/format.h>
#include <z3++.h>

namespace sendcheck::proofs {
namespace {

/// In Z3's resource units, for each query.
constexpr unsigned work_limit = 5'000'000;
/// A quantified formula that holds at all is proved at once.
constexpr unsigned quantified_work_limit = 300'000;

Answer answer_of(z3::check_result result) {
  return result == z3::sat     ? Answer::satisfiable
         : result == z3::unsat ? Answer::unsatisfiable
                               : Answer::gave_up;
}

const char* status_of(Answer answer) {
  return answer == Answer::satisfiable     ? "sat"
         : answer == Answer::unsatisfiable ? "unsat"
                                           : "unknown";
}

bool is_satisfiable(Answer answer) {
  if (answer == Answer::gave_up) {
    throw Undecided("the solver reached its work limit");
  }
  return answer == Answer::satisfiable;
}

Integer parse_integer(std::string_view text) {
  if (text.starts_with('-')) {
    return -parse_integer(text.substr(1));
  }
  if (text.size() > 37) {
    throw Undecided("the solver chose a number that is too large");
  }
  Integer value = 0;
  for (const char digit : text) {
    value = value * 10 + (digit - '0');
  }
  return value;
}

} // namespace

struct Solver::Z3 {
  z3::context context;
  z3::solver solver = general_solver(work_limit);
  /// Z3 counts too little of its work on large numbers for the limit above to end every query.
  std::optional<ProcessorAlarm> alarm;

  /// Substitutes equals first, so that the bits of two copies of one sum are never compared.
  z3::solver bit_vector_solver() {
    const z3::tactic simplify(context, "simplify");
    const z3::tactic substitute =
        z3::tactic(context, "propagate-values") & z3::tactic(context, "solve-eqs") & simplify;
    return limited((simplify & substitute & substitute & z3::tactic(context, "smt")).mk_solver(),
                   work_limit);
  }

  z3::solver general_solver(unsigned limit) {
    return limited({context, z3::solver::simple()}, limit);
  }

  static z3::solver limited(z3::solver result, unsigned limit) {
    result.set("rlimit", limit);
    return result;
  }

  z3::expr number(Integer value) {
    const auto small = static_cast<std::int64_t>(value);
    return small == value ? context.int_val(small)
                          : context.int_val(fmt::format("{}", value).c_str());
  }

  z3::expr variable_part(const Linear& linear) {
    z3::expr_vector terms(context);
    for (const auto& [variable, coefficient] : linear.coefficients) {
      const z3::expr name =
          context.constant(context.int_symbol(static_cast<int>(variable)), context.int_sort());
      terms.push_back(coefficient == 1 ? name : number(coefficient) * name);
    }
    // SMT-LIB has no sum or conjunction of one.
    return terms.empty() ? number(0) : terms.size() == 1 ? terms[0] : z3::sum(terms);
  }

  z3::expr translate(const Formula& formula) {
    switch (formula.kind) {
    case Formula::Kind::at_most_zero:
      return variable_part(formula.term) <= number(-formula.term.constant);
    case Formula::Kind::is_zero:
      return variable_part(formula.term) == number(-formula.term.constant);
    case Formula::Kind::negation:
      return !translate(formula.parts[0]);
    case Formula::Kind::conjunction:
      break;
    }
    z3::expr_vector parts(context);
    for (const Formula& part : formula.parts) {
      parts.push_back(translate(part));
    }
    return parts.empty()       ? context.bool_val(true)
           : parts.size() == 1 ? parts[0]
                               : z3::mk_and(parts);
  }

  Model model() {
    const z3::model found = solver.get_model();
    Model result;
    for (unsigned index = 0; index < found.num_consts(); ++index) {
      const z3::func_decl name = found.get_const_decl(index);
      if (name.name().kind() == Z3_INT_SYMBOL) {
        result[Variable{name.name().to_int()}] =
            parse_integer(Z3_get_numeral_string(context, found.get_const_interp(name)));
      }
    }
    return result;
  }
};

Solver::Solver(std::size_t max_queries) : z3_(std::make_unique<Z3>()), queries_left_(max_queries) {}

Solver::~Solver() = default;

void Solver::stop_after(double seconds) {
  z3_->alarm.emplace(seconds, [this] { z3_->context.interrupt(); });
}

bool Solver::is_out_of_time() const {
  return z3_->alarm && z3_->alarm->has_rung();
}

Solver::Scope::Scope(Solver& solver) : solver_(solver) {
  solver_.z3_->solver.push();
}

Solver::Scope::~Scope() {
  Z3_solver_pop(solver_.z3_->context, solver_.z3_->solver, 1);
}

void Solver::assume(const Formula& formula) {
  z3_->solver.add(z3_->translate(formula));
}

Answer Solver::check(const Formula& formula, Model* model) {
  if (!has_variables(formula) && !holds_in(formula, {})) {
    return Answer::unsatisfiable;
  }
  if (queries_left_ == 0 || is_out_of_time()) {
    return Answer::gave_up;
  }
  --queries_left_;
  const Scope scope(*this);
  assume(formula);
  if (z3_->alarm) {
    z3_->alarm->arm();
  }
  const Answer answer = answer_of(z3_->solver.check());
  if (z3_->alarm && z3_->alarm->disarm()) {
    return Answer::gave_up;
  }
  if (answer == Answer::satisfiable && model != nullptr) {
    *model = z3_->model();
  }
  if (log_ != nullptr) {
    log_->push_back("(set-logic QF_LIA)\n" + z3_->solver.to_smt2(status_of(answer)));
  }
  return answer;
}

Answer Solver::check_script(const char* logic, const std::string& script) {
  z3::solver solver = std::string_view(logic) == "QF_UFBV"
                          ? z3_->bit_vector_solver()
                          : z3_->general_solver(quantified_work_limit);
  solver.from_string(script.c_str());
  const Answer answer = answer_of(solver.check());
  if (log_ != nullptr) {
    log_->push_back(fmt::format("(set-logic {})\n(set-info :status {})\n{}\n(check-sat)\n", logic,
                                status_of(answer), script));
  }
  return answer;
}

bool Solver::can_hold(const Formula& formula) {
  return is_satisfiable(check(formula));
}

std::optional<Model> Solver::model_of(const Formula& formula) {
  Model model;
  return is_satisfiable(check(formula, &model)) ? std::optional(model) : std::nullopt;
}

} // namespace sendcheck::proofs
