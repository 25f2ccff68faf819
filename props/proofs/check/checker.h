// Turns a program and a certificate into obligations, and has the solver decide them. It follows
// every path from the entry or a cut to the next cut or a return. If it finds no failure, then the
// search keeps its contract, whoever wrote the certificate.
#pragma once

#include "props/proofs/check/certificate.h"
#include "props/proofs/check/specification.h"

namespace sendcheck::proofs {

enum class Claim : std::uint8_t {
  modelled,
  in_bounds,
  finds,
  absent,
  restores,
  roles,
  facts,
  terminates
};

struct Failure {
  Claim claim;
  std::string obstacle;
  /// A state in which the claim fails, with the keys that were read, by their indices. No run need
  /// reach it.
  Model state = {};
  std::map<Integer, Integer> keys = {};
};

/// The end of one path at a cut.
struct Arrival {
  std::optional<std::size_t> from; ///< Empty for the entry.
  std::size_t to;
  Formula premise;
  std::map<Variable, Linear> counters; ///< Those of `to`, in terms of those of `from`.
  std::vector<Register> misfits = {};  ///< They may not have their roles.
};

struct Judgement {
  std::vector<Failure> failures; ///< Only the first of each claim.
  std::vector<Arrival> arrivals; ///< For whoever wants to write a better certificate.

  [[nodiscard]] const Failure* failure_of(Claim claim) const;
};

/// `solver` must assume nothing. Throws Undecided if it gives up, or if the certificate is not well
/// formed.
Judgement check_certificate(const Search& search, const Certificate& certificate, Solver& solver);

} // namespace sendcheck::proofs
