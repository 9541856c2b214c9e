// Pages change things through the REST API, so that the two can never differ.

export class ApiError extends Error {
  constructor(status, body) {
    super(body?.detail ?? (body ? Object.values(body).flat().join(" ") : `The server answered ${status}.`));
    this.status = status;
    this.body = body;
  }
}

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

/** Resolves to the JSON answer. `body` is FormData or anything that JSON can hold. */
export async function api(method, url, body, options = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = { "X-CSRFToken": csrfToken(), ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(url, { method, headers, body: isJson ? JSON.stringify(body) : body, ...options });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}
