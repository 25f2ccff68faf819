#include "props/proofs/cache/table.h"

#include "props/proofs/check/lemmas.h"
#include "runtime/asm/offsets.h"

#include <array>

namespace sendcheck::proofs {
namespace {

static_assert(BUCKET_SIZE == 16 && BUCKET_SELECTOR == 0, "the definitions below spell these out");

constexpr const char* definitions = R"(
(define-sort Word () (_ BitVec 64))
(declare-fun word (Word) Word)
(declare-const selector Word) (declare-const table Word)
(declare-const last_bucket (_ BitVec 59))
(define-fun mask () Word (concat #b0 last_bucket #x0))
(declare-const present Bool) (declare-const place Word) (declare-const at Word)
(define-fun null () Word (_ bv0 64))
(define-fun valid () Bool
  (and (distinct selector null) (= (bvand mask (bvadd mask (_ bv16 64))) null)))
(define-fun inside ((j Word)) Bool (= (bvand j (bvnot mask)) null))
(define-fun key ((j Word)) Word (word (bvadd table j)))
(define-fun home () Word (bvand mask selector))
(define-fun next ((j Word)) Word (bvand (bvadd j (_ bv16 64)) mask))
(define-fun passes ((j Word)) Bool (and (distinct (key j) selector) (distinct (key j) null)))
(define-fun known ((j Word)) Bool
  (and (inside j) (=> (= (key j) selector) (and present (= j place)))
       (=> (= (key j) null) (not present))))
)";

// `before` is the order in which a walk from `start` meets the buckets. Comparisons say that far
// more cheaply than distances do. `as_written` holds of every bucket, and the lemmas need it only
// of the one at hand.
constexpr const char* writer = R"(
(declare-const empty Word)
(define-fun before ((start Word) (a Word) (b Word)) Bool
  (ite (= (bvult a start) (bvult b start)) (bvult a b) (bvult b start)))
(define-fun as_written ((j Word)) Bool
  (=> (inside j)
      (and (= (= (key j) selector) (and present (= j place)))
           (=> (and present (before home j place)) (distinct (key j) null)))))
(define-fun reached ((j Word)) Bool
  (and (inside j) (=> present (not (before home place j)))))
(assert (and valid (inside place) (inside empty) (= (key empty) null) (as_written at)))
(assert (=> present (= (key place) selector)))
)";

constexpr std::array lemmas = {
    Lemma{"lemma: the probe's invariant holds at the home bucket", "true", "(reached home)"},
    Lemma{"lemma: it holds at the next bucket, if this one is neither empty nor the selector's",
          "(and (reached at) (passes at))", "(reached (next at))"},
    Lemma{"lemma: under it, a match is the selector's bucket and an empty bucket means absence",
          "(reached at)", "(known at)"},
    Lemma{"lemma: each step comes closer to an empty bucket", "(and (reached at) (passes at))",
          "(or (= (next at) empty) (before empty at (next at)))"}};

constexpr std::array witnesses = {
    "(and (= mask null) (reached at))",
    "(and (= mask #x7ffffffffffffff0) present (bvult place home) (reached at) (passes at))"};

} // namespace

const std::string& table_definitions() {
  static const std::string text = definitions;
  return text;
}

std::vector<Obligation> prove_table_lemmas(QueryLog* log) {
  Solver solver(log);
  const std::string start = table_definitions() + writer;
  std::vector<Obligation> obligations;
  for (const Lemma& lemma : lemmas) {
    obligations.push_back(lemma.prove(solver, "QF_UFBV", start));
  }
  std::vector<Answer> answers;
  for (const char* witness : witnesses) {
    answers.push_back(solver.check_script("QF_UFBV", start + "(assert " + witness + ")"));
  }
  obligations.push_back(expect("the assumptions can hold, for the smallest table and the largest",
                               answers, Answer::satisfiable));
  return obligations;
}

} // namespace sendcheck::proofs
