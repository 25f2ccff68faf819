// A picture of the classes at the moment of a failure.
#pragma once

#include "fuzz/diagnosis/diagnosis.h"

namespace sendcheck::fuzz::evidence {

/// Graphviz source that marks the method that should have run and the one that did.
std::string class_graph(const scenario::Names& names, const Diagnosis& diagnosis);

/// Nothing if Graphviz's `dot` is not installed, or fails.
std::optional<std::string> render_svg(std::string_view dot);

} // namespace sendcheck::fuzz::evidence
