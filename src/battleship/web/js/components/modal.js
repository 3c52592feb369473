// Back closes a dialog or the sheet, and does not leave the screen under it.
//
// Opening one adds a step to the history, with the same address. Closing it by a button leaves the
// step there, because `history.back()` would race with a link that is followed at the same moment.
// A step that is left over is passed by when Back comes to it.

const topDialog = () => [...document.querySelectorAll("dialog")].findLast(({ open }) => open);
const addedStep = () => (history.state?.dialog ? location.href : null);
let steppedAt = addedStep();

function addStep() {
  if (!addedStep()) history.pushState({ dialog: true }, "");
  steppedAt = location.href;
}

/** @param {HTMLDialogElement} dialog */
export function showModal(dialog) {
  dialog.showModal();
  addStep();
}

addEventListener("popstate", () => {
  const wentBack = steppedAt === location.href && !addedStep();
  steppedAt = addedStep();
  if (!wentBack) return;
  const dialog = topDialog();
  if (!dialog) return history.back();
  dialog.close();
  if (topDialog()) addStep();
});
