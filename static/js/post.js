// Sends a form without leaving the page. The server's half is common/drafts.py.

export const TOKEN = "csrfmiddlewaretoken";
const { owner } = document.querySelector('meta[name="drafts"]').dataset;

/** Posts a form's data. Resolves to { status, next, text }, where status 0 is no answer. */
export async function post(url, body, retry = true) {
  try {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "Draft-Owner": owner },
      redirect: "manual",
      signal: AbortSignal.timeout(30_000),
    });
    const token = response.headers.get("Draft-Token");
    if (token && retry) {
      for (const field of document.getElementsByName(TOKEN)) field.value = token;
      body.set(TOKEN, token);
      return await post(url, body, false);
    }
    const status = response.type === "opaqueredirect" ? 401 : response.status;
    return { status, next: response.headers.get("Location"), text: await response.text() };
  } catch {
    return { status: 0 };
  }
}
