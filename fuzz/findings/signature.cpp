#include "fuzz/findings/signature.h"

namespace sendcheck::fuzz {

Signature Signature::of(Symptom symptom, Traits traits) {
  return {symptom == Symptom::crash  ? Kind::crash
          : symptom == Symptom::hang ? Kind::hang
                                     : Kind::wrong,
          traits};
}

Signature Signature::of(const scenario::Scenario& minimal, const Verdict& verdict,
                        const reference::Profile& profile) {
  Signature signature = of(verdict.symptom, traits_of(minimal, profile).all & ~Traits{same_imp});
  // A runtime that minds a shared IMP has mixed two methods up, and the steps after that are only
  // one of many ways to show it. A crash may depend on a shared IMP by mere luck of layout.
  if (signature.kind == Kind::wrong && shares_an_imp(minimal)) {
    signature.traits = same_imp;
  }
  return signature;
}

std::string Signature::text() const {
  const char* start = kind == Kind::crash ? "crash" : kind == Kind::hang ? "hang" : "wrong";
  return start + (traits == 0 ? "-send" : spell(needs()));
}

} // namespace sendcheck::fuzz
