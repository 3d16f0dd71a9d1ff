// Keyboard shortcuts, and saving without a reload. The server renders everything; this script swaps in its HTML.
// Actions run one at a time and in order, so whatever is typed ahead applies to the student who is shown by then.
(() => {
  const SAVED_COMMENT_COUNT = 4, FIELDS = "input:not([type=hidden], [type=checkbox]), textarea";
  const statusLine = document.querySelector("#status");
  const getElement = id => document.getElementById(id);
  const findShortcut = key => document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const isEdited = field => field.value !== field.defaultValue;
  let queue = Promise.resolve(), pendingCount = 0, statusTimer, isSwapping = false, isLeaving = false;
  let failureCount = 0;  // an action that was queued before a failure is dropped, so that the marker sees it
  let shownUrl = location.pathname + location.search;

  function showStatus(text, isFailure = false, milliseconds = 0) {
    clearTimeout(statusTimer);
    Object.assign(statusLine, {value: text, hidden: false, className: isFailure ? "failed" : ""});
    if (milliseconds) statusTimer = setTimeout(() => statusLine.hidden = true, milliseconds);
  }

  function enqueueAction(action) {
    const earlierFailureCount = failureCount;
    document.body.ariaBusy = Boolean(++pendingCount);
    queue = queue.then(() => !isLeaving && failureCount === earlierFailureCount && action()).catch(error => {
      failureCount++;
      const ending = pendingCount > 1 ? " The keys after that were ignored." : "";
      showStatus(error.message + ending, true);
    }).finally(() => document.body.ariaBusy = Boolean(--pendingCount));
  }

  async function fetchPage(url, options) {
    const response = await fetch(url, options).catch(() => null);
    if (!response) return {error: "The server does not answer."};
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const error = response.ok ? "" : (page.getElementById("error") ?? page.body).textContent || response.statusText;
    return {page, error, url: new URL(response.url)};
  }

  // Replaces the elements at `selector` with those of `page`. Keeps the focus, and text that is not submitted.
  function swapRegions(page, selector) {
    const focused = document.activeElement, scrollTop = getElement("panel")?.scrollTop;
    const file = getElement("file")?.value;
    const drafts = [...document.querySelectorAll(FIELDS)].filter(field => isEdited(field) || field === focused);
    const openEditors = [...document.querySelectorAll("details[id][open]")];
    isSwapping = true;
    for (const region of document.querySelectorAll(selector)) {
      const replacement = region.id ? page.getElementById(region.id) : page.querySelector(region.localName);
      if (replacement) region.replaceWith(replacement);
    }
    isSwapping = false;
    for (const editor of openEditors) if (getElement(editor.id)) getElement(editor.id).open = true;
    if (focused.id) getElement(focused.id)?.focus({preventScroll: true});
    for (const {id, value, selectionStart, selectionEnd} of drafts.filter(draft => getElement(draft.id))) {
      Object.assign(getElement(id), {value, selectionStart, selectionEnd});
    }
    if (getElement("line")?.value && file) getElement("file").value = file;
    if (getElement("panel")) getElement("panel").scrollTop = scrollTop;
    highlightLine();
  }

  function showPage({page, url}) {
    const hasSameStyle = page.querySelector("style").textContent === document.querySelector("style").textContent;
    if (!hasSameStyle || page.querySelector("main script")) {
      isLeaving = true;
      return location.assign(url);
    }
    if (getElement("line")) getElement("line").value = "";
    for (const editor of document.querySelectorAll("details[id]")) editor.open = false;
    swapRegions(page, "#bar, main");
    document.title = page.title;
    history.pushState(null, "", shownUrl = url.pathname + url.search);
    scrollTo(0, 0);
  }

  async function followLink(url) {
    const result = await fetchPage(url);
    if (result.error) throw new Error(result.error);
    statusLine.hidden = true;
    showPage(result);
  }

  async function postForm(url, data) {
    const result = await fetchPage(url, {method: "POST", body: new URLSearchParams(data)});
    if (result.error) {
      const refreshed = await fetchPage(location.href);
      // After a new upload, the panel alone must not be refreshed: the marker has not seen that work.
      if (refreshed.page?.querySelector("[name=work]")?.value === data.get("work")) {
        swapRegions(refreshed.page, "[data-live]");
      }
      throw new Error(`Not saved. ${result.error}`);
    }
    if (result.url.pathname === location.pathname && document.querySelector("main [data-live]")) {
      swapRegions(result.page, "[data-live]");
      history.replaceState(history.state, "", shownUrl = result.url.pathname + result.url.search);
    } else {
      showPage(result);
    }
    showStatus("Saved", false, 900);
  }

  // With `isTyped`, the form is that of the student who is shown when the action runs. A click is for this one.
  function enqueueForm(form, submitter, isTyped) {
    const data = new FormData(form, submitter), fields = [...form.querySelectorAll(FIELDS)];
    const drafts = fields.map(({id, value, defaultValue}) => ({id, value, defaultValue}));
    let isSaved = false;
    for (const field of fields) field.defaultValue = field.value;
    if (fields.includes(document.activeElement)) document.activeElement.blur();  // keys are shortcuts again
    form.closest("details")?.removeAttribute("open");
    enqueueAction(() => {
      const current = getElement(form.getAttribute("id")) ?? form;  // `form.id` is the field of that name
      const target = isTyped || current.getAttribute("action") === form.getAttribute("action") ? current : form;
      for (const name of ["work", "revision"]) if (data.has(name)) data.set(name, target.elements[name].value);
      return postForm(target.getAttribute("action"), data).then(() => isSaved = true);
    });
    queue.then(() => isSaved || restoreDrafts(drafts));
  }

  function restoreDrafts(drafts) {
    for (const {id, value, defaultValue} of drafts.filter(draft => getElement(draft.id))) {
      Object.assign(getElement(id), {defaultValue, value}).closest("details")?.setAttribute("open", "");
    }
  }

  function pressKey(key) {
    const element = findShortcut(key);
    if (element?.href) return followLink(element.href);
    if (element?.matches("button:enabled")) {
      return postForm(element.form.getAttribute("action"), new FormData(element.form, element));
    }
  }

  function saveDraftComment() {
    const field = getElement("comment");
    if (field?.value.trim() && isEdited(field)) enqueueForm(field.form, null, true);
  }

  function highlightLine() {
    document.querySelector(".listing > .selected")?.classList.remove("selected");
    const [file, line] = ["file", "line"].map(id => CSS.escape(getElement(id)?.value.trim() ?? ""));
    document.querySelector(`.listing[data-file="${file}"] > [data-n="${line}"]`)?.classList.add("selected");
  }

  function filterSavedComments(field) {
    const words = field.value.toLowerCase().split(/\s+/);
    let count = 0;
    for (const button of document.querySelectorAll(".saved button")) {
      button.hidden = !words.every(word => button.value.toLowerCase().includes(word)) || ++count > SAVED_COMMENT_COUNT;
    }
  }

  addEventListener("submit", event => {
    const form = event.target;
    if (form.dataset.slow) showStatus(form.dataset.slow);
    if (!("save" in form.dataset)) return;
    event.preventDefault();
    enqueueForm(form, event.submitter, document.activeElement.matches(FIELDS));
  });

  addEventListener("keydown", event => {
    const {target, key} = event, isAltGraph = event.getModifierState("AltGraph");
    if (event.isComposing || (!isAltGraph && (event.ctrlKey || event.metaKey || event.altKey))) return;
    if (target.matches(`${FIELDS}, select`)) {
      if (key === "Escape") target.blur();
      if (key === "Enter" && !event.shiftKey && target.matches("textarea, #line")) {
        event.preventDefault();
        if (target.id === "line" && !getElement("comment").value) getElement("comment").focus();
        else target.form.requestSubmit(target.form.querySelector("button"));
      }
      return;
    }
    const element = findShortcut(key), mayAppear = pendingCount && /^\d$/.test(key);
    if (!(element || mayAppear) || document.querySelector(":popover-open")) return;
    event.preventDefault();
    if (event.repeat && (pendingCount || !element.href)) return;
    if (element?.matches(FIELDS)) {
      element.focus();
      return element.select();
    }
    if (element?.matches("a")) saveDraftComment();
    enqueueAction(() => pressKey(key));
  });

  addEventListener("click", event => {
    const line = event.target.closest(".listing > [data-n]"), link = event.target.closest("a[data-key], .tabs a");
    if (line && getSelection().isCollapsed) {
      getElement("file").value = line.parentNode.dataset.file;
      getElement("line").value = line.classList.contains("selected") ? "" : line.dataset.n;
      highlightLine();
      getElement("comment").focus();
    } else if (link?.href && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      saveDraftComment();
      enqueueAction(() => followLink(link.href));
    }
  });

  addEventListener("input", ({target}) => target.id === "comment" ? filterSavedComments(target) : highlightLine());
  addEventListener("change", ({target}) => {
    if (target.matches("select[data-submit]")) enqueueForm(target.form, null, false);
    if (target.matches("[data-links]")) {
      saveDraftComment();
      enqueueAction(() => followLink(target.value));
    }
  });
  addEventListener("focusout", ({target}) => {
    const isLeft = !isSwapping && document.hasFocus();
    if (isLeft && target.matches("input[data-submit]") && isEdited(target)) enqueueForm(target.form, null, true);
  });
  addEventListener("popstate", () => shownUrl === location.pathname + location.search || location.reload());
  addEventListener("pageshow", event => event.persisted && location.reload());
  addEventListener("beforeunload", event => {
    const fields = [...document.querySelectorAll(`[data-save] :is(${FIELDS})`)].filter(field => field.id !== "line");
    if (fields.some(isEdited) || (pendingCount && !isLeaving)) event.preventDefault();
  });
})();
