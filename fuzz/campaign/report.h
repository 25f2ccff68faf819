#pragma once

#include "fuzz/campaign/campaign.h"

namespace sendcheck::fuzz {

/// Writes OUT/report.json.
void write_report(const CampaignOptions& options, const Triage& triage,
                  const CampaignResult& result);

} // namespace sendcheck::fuzz
