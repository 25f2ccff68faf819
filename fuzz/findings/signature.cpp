#include "fuzz/findings/signature.h"

namespace sendcheck::fuzz {

Signature Signature::of(const Form& form) {
  const std::string& how = form.departure.how;
  return {how == "crash"                                              ? Kind::crash
          : how == "hang" || how == "deadlock" || how == "keeps-lock" ? Kind::hang
                                                                      : Kind::wrong,
          form.needs & ~Traits{many_classes}};
}

std::string Signature::text() const {
  const char* start = kind == Kind::crash ? "crash" : kind == Kind::hang ? "hang" : "wrong";
  return start + (traits == 0 ? "-send" : spell(needs()));
}

} // namespace sendcheck::fuzz
