// The page's keys, which leave a focused control those that it uses itself.

export type KeyAction = (event: KeyboardEvent) => void;

const scrollKeys = ["arrowup", "arrowdown", "home", "end"];

function usesKey(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("select, input:not([type=checkbox])")) return true;
  if (key === " " && target.matches("button, input, summary")) return true;
  return scrollKeys.includes(key) && target.closest("aside") !== null;
}

/** `actions` is by `KeyboardEvent.key`, in lower case. */
export function listenToKeys(actions: Map<string, KeyAction>): void {
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    // Some layouts need AltGr, which Windows reports as Ctrl and Alt, for the brackets.
    if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) return;
    if (usesKey(event.target, key)) {
      if (key === "escape" && event.target instanceof HTMLElement) event.target.blur();
      return;
    }
    const action = actions.get(key);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}
