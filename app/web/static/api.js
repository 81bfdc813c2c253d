// Calls to the service. Paths are relative, so the page also works under a proxy's prefix.

/** The JSON answer. A failure throws an Error that is fit to show, with the service's answer as its cause. */
export async function call(path, options = {}) {
  let response;
  try {
    response = await fetch(new URL(path, location.origin + location.pathname), options);
  } catch {
    throw new Error("The service did not answer. Check that it is running, then try again.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Error(answer?.detail ?? `The service's answer (${response.status}) could not be read.`, { cause: answer });
}

/** Each call of the returned function gives a new AbortSignal and aborts the one before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
