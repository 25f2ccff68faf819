// Each property: a generator of cases joined to a check. docs/properties.md describes them.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "props/properties/method_lists.h"

namespace sendcheck::props {

using SearchCheck = Judgement (*)(const RuntimeApi&, const KeyRuns&);

// A property refers to its arguments, which must outlive it.
Property search_property(const RuntimeApi& runtime, SearchCheck check);
Property sort_property(const RuntimeApi& runtime);
Property cache_property(const RuntimeApi& runtime);
Property print_parse_property();
Property restyle_property();
Property model_property(fuzz::Adapter& adapter);

} // namespace sendcheck::props
