// A run's account, as report.json and `--json` both give it.
#pragma once

#include "fuzz/findings/account.h"
#include "fuzz/findings/signature.h"
#include "fuzz/known/known.h"
#include "support/escaping.h"

#include <nlohmann/json.hpp>

namespace sendcheck::fuzz {

using Json = nlohmann::ordered_json;

inline Json to_json(const Account& account) {
  return {{"total", account.begun + account.lacking},
          {"passed", account.passed},
          {"new", account.fresh},
          {"old", account.old},
          {"excused", account.excused},
          {"lacking", account.lacking},
          {"undecided", account.undecided()},
          {"fixed", account.fixed}};
}

inline Json to_json(const std::vector<KnownEntry>& known, std::span<const std::uint64_t> excused,
                    const Account& account) {
  Json entries = Json::array();
  for (std::size_t index = 0; index < known.size(); ++index) {
    const KnownEntry& entry = known[index];
    const bool fails = entry.state == KnownEntry::State::fails;
    entries.push_back(
        {{"file", legible(entry.file.string())},
         {"still_fails", fails || entry.state == KnownEntry::State::changed},
         {"signature", fails ? Json(Signature::of(entry.record.forms.front()).text()) : Json()},
         {"state", name_of(entry.state)},
         {"recorded", entry.source != KnownEntry::Source::inferred},
         {"excused", excused[index]},
         {"share", account.share_of(excused[index])}});
  }
  return entries;
}

} // namespace sendcheck::fuzz
