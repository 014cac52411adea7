// What every page gets. All pages but the playground work without it.

// The link that `nightshift dev` prints has a ticket in its fragment.
function signInByLink() {
  const form = document.querySelector("#sign-in");
  if (!form || !/^#[\w-]{80,}$/.test(location.hash)) return;
  form.ticket.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  form.submit();
}
signInByLink();
addEventListener("hashchange", signInByLink);

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.firstChild.textContent = "Copied";
  } catch {
    // Plain HTTP has no clipboard.
    getSelection().selectAllChildren(code);
    button.firstChild.textContent = "Selected";
  }
});

// A second click on Rotate would replace the secret before anyone has seen it.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.dataset.sent) event.preventDefault();
  form.dataset.sent = "true";
  setTimeout(() => delete form.dataset.sent, 5000);
});

// The Back button must not bring a secret back.
addEventListener("pagehide", () => document.querySelector("[data-secret]")?.remove());

// On a phone the navigation scrolls sideways.
const current = document.querySelector(".side [aria-current]");
current?.parentElement.scrollTo({ left: current.offsetLeft - 100 });

// A page that can still change reloads its content, except while that would disturb its reader.
const page = document.querySelector("#page");
const inUse = () =>
  document.hidden ||
  !getSelection().isCollapsed ||
  page.querySelector(":popover-open, :active, input:focus, [data-sent], :focus:not([id])") ||
  [...page.querySelectorAll("input[name=note]")].some((note) => note.value);

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Console": "refresh" } });
  if (response.status >= 400 && response.status < 500) return location.reload();
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || inUse()) return;
  for (const open of page.querySelectorAll("details[open]")) fresh.getElementById(open.id)?.setAttribute("open", "");
  const focused = page.querySelector(":focus")?.id;
  page.replaceChildren(...fresh.querySelector("#page").childNodes);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

while (page?.querySelector("[data-live]")) {
  await new Promise((resolve) => setTimeout(resolve, 2000));
  // A refresh that fails is tried again on the next round.
  if (!inUse()) await refresh().catch(() => {});
}
