// The offline page stands at the address of the page that was wanted, and loads that once Belay answers.
"use strict";

async function retry() {
  const response = await fetch("/healthz", { signal: AbortSignal.timeout(5000) }).catch(() => null);
  if (!response?.ok) setTimeout(retry, 2000);
  else if (location.pathname === "/offline") location.replace("/");
  else location.reload();
}

setTimeout(retry, 1000);
