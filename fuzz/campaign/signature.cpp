#include "fuzz/campaign/signature.h"

namespace sendcheck::fuzz {

Signature Signature::of(Symptom symptom, Traits traits) {
  return {symptom == Symptom::crash  ? Kind::crash
          : symptom == Symptom::hang ? Kind::hang
                                     : Kind::wrong,
          traits};
}

Signature Signature::of(const scenario::Scenario& minimal, const Verdict& verdict,
                        const reference::Profile& profile) {
  return of(verdict.symptom, essential_traits(minimal, profile));
}

std::string Signature::text() const {
  const char* start = kind == Kind::crash ? "crash" : kind == Kind::hang ? "hang" : "wrong";
  return start + (traits == 0 ? "-send" : spell(traits));
}

} // namespace sendcheck::fuzz
