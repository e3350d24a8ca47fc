// audit returns what is seriously wrong with the page as it stands, one line a fault.
async function audit(onlyColours) {
  const { violations } = await axe.run({
    resultTypes: ["violations"],
    preload: false, // it would fetch the stylesheet again
    ...(onlyColours && { runOnly: ["color-contrast", "link-in-text-block"] }),
  });
  const faults = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id} (${nodes.length}) at ${nodes[0].html.slice(0, 200)}: ${nodes[0].failureSummary}`);
  for (const { name, responseStatus, initiatorType } of performance.getEntriesByType("resource")) {
    if (responseStatus >= 400 && initiatorType !== "fetch") faults.push(`${name} answers ${responseStatus}`);
  }
  return faults;
}
