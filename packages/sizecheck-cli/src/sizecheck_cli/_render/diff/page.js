"use strict";

const root = document.documentElement;
const files = [...document.querySelectorAll(".file")];
const hunks = [...document.querySelectorAll(".hunk")];
const links = [...document.querySelectorAll("nav a")];
const header = document.querySelector("header");
const viewButton = document.getElementById("view");
const themeButton = document.getElementById("theme");

// A browser may refuse storage to a local file. The page then forgets on reloading, and works as before.
function recall(key) {
  try {
    return localStorage.getItem(`sizecheck:${key}`);
  } catch {
    return null;
  }
}

function remember(key, value) {
  try {
    if (value) localStorage.setItem(`sizecheck:${key}`, value);
    else localStorage.removeItem(`sizecheck:${key}`);
  } catch {}
}

function setView(view) {
  root.dataset.view = view;
  viewButton.textContent = view === "split" ? "Unified" : "Side by side";
}

function setTheme(theme) {
  root.dataset.theme = theme;
  themeButton.textContent = theme === "dark" ? "Light" : "Dark";
}

function switchView() {
  setView(root.dataset.view === "split" ? "unified" : "split");
  remember("view", root.dataset.view);
}

function switchTheme() {
  setTheme(root.dataset.theme === "dark" ? "light" : "dark");
  remember("theme", root.dataset.theme);
}

const tickOf = (file) => file.querySelector("input");

function showProgress() {
  const progress = document.getElementById("progress");
  let seen = 0;
  let total = 0;
  files.forEach((file, index) => {
    const isSeen = tickOf(file).checked;
    links[index].classList.toggle("seen", isSeen);
    total += Number(file.dataset.lines);
    if (isSeen) seen += Number(file.dataset.lines);
  });
  progress.value = seen;
  document.getElementById("left").textContent = `${(total - seen).toLocaleString("en")} left to read`;
}

function setSeen(file, isSeen) {
  tickOf(file).checked = isSeen;
  remember(file.dataset.key, isSeen ? "seen" : null);
  file.open = !isSeen;
  if (distanceTo(file) < 0) file.scrollIntoView();
  showProgress();
}

// From where `scrollIntoView` would put it. Negative if it has gone past.
function distanceTo(element) {
  const margin = parseFloat(getComputedStyle(element).scrollMarginTop);
  return Math.round(element.getBoundingClientRect().top - header.offsetHeight - margin);
}

const NEAR = 2; // pixels

function currentFile() {
  return files.findLast((file) => distanceTo(file) <= NEAR) ?? files[0];
}

function goTo(element) {
  if (!element) return;
  element.scrollIntoView();
  element.focus({ preventScroll: true });
}

const goForward = (elements) => goTo(elements.find((element) => distanceTo(element) > NEAR));
const goBack = (elements) => goTo(elements.findLast((element) => distanceTo(element) < -NEAR));
const openHunks = () => hunks.filter((hunk) => hunk.closest(".file").open);

function tickCurrentFile() {
  const file = currentFile();
  if (!file) return;
  const wasSeen = tickOf(file).checked;
  setSeen(file, !wasSeen);
  if (!wasSeen) goTo(files.slice(files.indexOf(file)).find((later) => !tickOf(later).checked));
}

const ACTIONS = {
  j: () => goForward(openHunks()),
  k: () => goBack(openHunks()),
  n: () => goForward(files),
  p: () => goBack(files),
  s: tickCurrentFile,
  u: switchView,
  t: switchTheme,
};

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  target.closest(".file").open = true;
  target.open = true;
  target.scrollIntoView();
}

function markCurrentFile() {
  const link = links[files.indexOf(currentFile())];
  if (!link || link.classList.contains("current")) return;
  document.querySelector("nav .current")?.classList.remove("current");
  link.classList.add("current");
  if (getComputedStyle(link.parentElement).position === "fixed") link.scrollIntoView({ block: "nearest" });
}

for (const file of files) {
  if (recall(file.dataset.key)) {
    tickOf(file).checked = true;
    file.open = false;
  }
  tickOf(file).addEventListener("change", (event) => setSeen(file, event.target.checked));
}
viewButton.addEventListener("click", switchView);
themeButton.addEventListener("click", switchTheme);
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey || event.altKey)) ACTIONS[event.key]?.();
});
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) reveal(link.hash);
});
addEventListener("scroll", markCurrentFile, { passive: true });

setView(recall("view") ?? "split");
setTheme(recall("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
showProgress();
reveal(location.hash);
markCurrentFile();
