// The masthead's totals, and a card for each source.

const sourceTitle = (source) => data.credits.find((row) => row.source === source)?.title ?? source;

function showTotals() {
  const [{ published_at, results, kernels, teams, hosts }] = data.totals;
  if (published_at) byId("as-of").append(", as of ", element("time", {}, minute(published_at)));
  const figures = { Results: results, "SOL kernels": kernels, Entrants: teams, "Timing hosts": hosts };
  const present = Object.entries(figures).filter(([, number]) => number > 0);
  showFigures(byId("totals"), Object.fromEntries(present.map(([term, n]) => [term, count(n)])));
}

function noticeList(level, messages, total) {
  const more = total - messages.length;
  const lines = more > 0 ? [...messages, `and ${count(more)} more, in the SQL view “notices”`] : messages;
  const items = lines.map((line) => element("li", {}, line));
  return total > 0 && element("ul", { className: `notices ${level}`, ariaLabel: `${level}s` }, items);
}

function healthCard(health) {
  const { failures_total: failures, warnings_total: warnings, last_success_at: success } = health;
  const note = (...parts) => element("p", { className: "note" }, joined(...parts));
  const state = [
    failures > 0 ? badge("bad", "Failing") : badge("good", "Last ingest OK"),
    warnings > 0 && badge("warn", counted(warnings, "warning")),
  ];
  return element(
    "div",
    { className: "card" },
    element(
      "div",
      { className: "rows padded" },
      element(
        "div",
        {},
        element(
          "div",
          { className: "between" },
          element("h3", {}, sourceTitle(health.source)),
          element("span", { className: "badges" }, state),
        ),
        note(counted(health.results, "result"), `${count(health.excluded)} excluded`),
        note(success ? `Last success ${minute(success)}, ${ago(success)}` : "No success yet"),
        failures > 0 && note(`Last attempt ${minute(health.last_ingest_at)}`),
      ),
      noticeList("failure", health.failures, failures),
      noticeList("warning", health.warnings, warnings),
    ),
  );
}

function showHealth() {
  const command = element("code", {}, "kernelrank ingest");
  const empty = element("p", {}, "No source has been ingested yet. Run ", command, ".");
  fill(byId("health-cards"), data.health.length > 0 ? data.health.map(healthCard) : empty);
}
