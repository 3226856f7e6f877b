// Asks the studio for something without a redraw. See page_routes.py.
let token = "";

export function identifyWith(newToken) {
  token = newToken;
}

export async function ask(route, question, patienceMs) {
  const reply = await fetch(`page/${route}`, {
    method: "POST",
    headers: { "X-Page": token },
    body: JSON.stringify(question),
    signal: AbortSignal.timeout(patienceMs),
  });
  if (!reply.ok) throw new Error(`The studio answered ${reply.status}.`);
  return reply.json();
}
