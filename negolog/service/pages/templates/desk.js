// Comforts only: every page works without this.
const all = (selector) => document.querySelectorAll(selector);
const bid = document.getElementById("bid");
const total = document.getElementById("total");
const isEdited = () => bid?.hasAttribute("data-edited");

// A form is sent once, and says that it is on its way.
let isSending = false;
const settle = () => {
  isSending = false;
  for (const button of all("[aria-busy]")) button.removeAttribute("aria-busy");
};
addEventListener("pageshow", settle);
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  const sum = event.target.dataset.accepts;
  const question = `You have changed your own offer, but not sent it. Accept ours${sum ? ` for ${sum}` : ""} instead?`;
  const isAccepting = event.submitter?.value.startsWith("accept");
  if (isSending || (isAccepting && isEdited() && !confirm(question))) return event.preventDefault();
  isSending = true;
  event.submitter?.setAttribute("aria-busy", "true");
  setTimeout(settle, 15000);
});

// The total follows the form. An old total is never left beside new values.
let timer, latest = 0;
async function showTotal() {
  const own = ++latest;
  const query = new URLSearchParams(new FormData(bid));
  const answer = await fetch(`${location.pathname}/total?${query}`).catch(() => null);
  const text = answer?.ok ? await answer.text() : "";
  if (own === latest) total.textContent = text || "—";
}
bid?.addEventListener("input", () => {
  bid.setAttribute("data-edited", "");
  if (!total) return;
  latest++;
  total.textContent = "…";
  clearTimeout(timer);
  timer = setTimeout(showTotal, 250);
});
if (total) addEventListener("pageshow", () => setTimeout(showTotal));

// The page stays current, without ever dropping what is being typed.
const { seen, every } = document.querySelector("main").dataset;
async function lookAgain() {
  if (document.hidden || isSending) return;
  const answer = await fetch(`${location.pathname}/seen`).catch(() => null);
  if (!answer?.ok || (await answer.text()) === seen || isSending) return;
  if (isEdited()) document.getElementById("moved-on").hidden = false;
  else location.replace(location.pathname);
}
if (seen) {
  setInterval(lookAgain, every * 1000);
  document.addEventListener("visibilitychange", lookAgain);
}

for (const button of all("[data-print]")) {
  button.hidden = false;
  button.onclick = () => print();
}
for (const button of navigator.clipboard ? all("[data-copy]") : []) {
  button.hidden = false;
  button.onclick = () => navigator.clipboard.writeText(button.dataset.copy).then(() => (button.textContent = "Copied"));
}
for (const field of all("[data-remembered]")) {
  field.value ||= localStorage.getItem("negolog name") ?? "";
  field.addEventListener("input", () => localStorage.setItem("negolog name", field.value));
}
