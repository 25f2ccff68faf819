// The HTML report's style sheet. It passes through Page's escaping, so it has no " < > or &.
#pragma once

namespace sendcheck::cli {

constexpr const char* style_sheet = R"(
:root { color-scheme: light dark; --text: #1f2328; --soft: #59636e; --page: #f6f8fa; --card: #fff;
  --rule: #d8dee4; --accent: #0969da; --good: #1a7f37; --good-fill: #dafbe1; --bad: #cf222e;
  --bad-fill: #ffebe9; --open: #8a5c00; --open-fill: #fff8c5 }
@media (prefers-color-scheme: dark) { :root { --text: #e6edf3; --soft: #9198a1; --page: #0d1117;
  --card: #161b22; --rule: #30363d; --accent: #58a6ff; --good: #56d364; --good-fill: #12301c;
  --bad: #ff7b72; --bad-fill: #3c181b; --open: #e3b341; --open-fill: #372a0e } }
* { box-sizing: border-box }
body { max-width: 1120px; margin: 0 auto; padding: 28px 20px; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 26px } h2 { margin: 34px 0 10px; font-size: 19px }
h3 { margin: 0 0 6px; font-size: 16px }
h4 { margin: 16px 0 6px; color: var(--soft); font-size: 12px; letter-spacing: .05em; text-transform: uppercase }
p { margin: 6px 0 } a { color: var(--accent); text-decoration: none } a:hover { text-decoration: underline }
header { padding: 18px 22px; border-left: 6px solid var(--ink); border-radius: 8px; background: var(--fill) }
header h1 { color: var(--ink) } nav a { margin-right: 18px }
footer, .soft, th, figcaption { color: var(--soft) } footer { margin-top: 30px; font-size: 13px }
.passed { --ink: var(--good); --fill: var(--good-fill) }
.failed, .refused { --ink: var(--bad); --fill: var(--bad-fill) }
.undecided { --ink: var(--open); --fill: var(--open-fill) } .apart { --ink: var(--soft); --fill: var(--page) }
.badge { padding: 2px 10px; border-radius: 12px; background: var(--fill); color: var(--ink);
  font-size: 13px; font-weight: 600; white-space: nowrap }
.up { float: right; font-size: 13px; font-weight: 400 } :target { outline: 2px solid var(--accent) }
.index td { padding: 4px 10px } .index .name { width: 34% }
h3 .badge { margin-right: 6px }
.card { margin: 0 0 14px; padding: 16px 20px; border: 1px solid var(--rule); border-radius: 8px; background: var(--card) }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 0 28px }
.columns div { min-width: 0 }
table { width: 100%; border-collapse: collapse } th { font-size: 13px; font-weight: 600; text-align: left; white-space: nowrap }
th, td { padding: 6px 10px; vertical-align: top } td { border-top: 1px solid var(--rule) }
.narrow, .number { width: 1%; white-space: nowrap } .number { text-align: right; font-variant-numeric: tabular-nums }
pre, code, .trace td { font: 13px/1.5 ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace }
pre { max-height: 36em; margin: 6px 0; padding: 10px 12px; overflow: auto; border-radius: 6px;
  background: var(--page); white-space: pre-wrap }
mark { background: var(--bad-fill); color: var(--bad) }
.halves { table-layout: fixed } .trace td { color: var(--soft) }
.trace .passed, .trace .failed { background: var(--fill); color: var(--ink); font-weight: 600 }
.lanes td { padding: 2px 10px; border: 0; border-left: 2px solid var(--rule); white-space: pre-wrap }
.lanes .busy { border-color: var(--accent); background: var(--page); color: var(--text) }
img { max-width: 100%; max-height: 640px; padding: 6px; border-radius: 6px; background: #fff }
details { margin-top: 8px } details .card { margin-top: 14px } summary { color: var(--accent); cursor: pointer }
figure { max-width: 420px; margin: 0 } figcaption b { color: var(--text); font-size: 20px }
svg text { fill: var(--soft); font-size: 11px } .grid { stroke: var(--rule) }
.area { fill: var(--accent); opacity: .12 } .line { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round }
.rules { margin: 10px 0 0; padding: 0; columns: 420px; column-gap: 28px; list-style: none; font-size: 14px }
.rules li { display: flex; align-items: baseline; gap: 10px; padding: 3px 0; break-inside: avoid }
.rules .badge { flex: 0 0 38px; padding: 1px 0; text-align: center }
.rules small { margin-left: auto; color: var(--soft); white-space: nowrap }
.rules .undecided small { color: var(--ink); font-weight: 600 } .rules .apart { color: var(--soft) }
)";

} // namespace sendcheck::cli
