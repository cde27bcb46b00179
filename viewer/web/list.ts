// A list of buttons that shows its first rows, and more on request.
import { make, setText } from "./dom";

export interface Row {
  text: string;
  /** Follows the text, and is fainter. */
  note?: string;
  className?: string;
  current?: boolean;
  choose?: () => void;
}

export class List {
  private readonly more = make("button", "", "more");
  private limit: number;

  constructor(private readonly list: HTMLElement, private readonly pageSize: number, private readonly whenEmpty: string, redraw: () => void) {
    this.limit = pageSize;
    list.after(this.more);
    this.more.onclick = () => {
      this.limit = 2 * this.limit + pageSize;
      redraw();
    };
  }

  collapse(): void {
    this.limit = this.pageSize;
  }

  /** The elements are reused, so that one that has the focus keeps it. */
  fill(count: number, rowAt: (place: number) => Row): void {
    const shown = Math.min(count, this.limit);
    const rows = count === 0 && this.whenEmpty !== "" ? [{ text: this.whenEmpty, className: "dim" }] : Array.from({ length: shown }, (_, i) => rowAt(i));
    while (this.list.children.length > rows.length) this.list.lastElementChild?.remove();
    rows.forEach((row: Row, i) => {
      const button = this.list.children.item(i)?.querySelector("button") ?? this.append();
      setText(button.children[0], row.text);
      setText(button.children[1], row.note ? ` ${row.note}` : "");
      Object.assign(button, { className: row.className ?? "", disabled: !row.choose, onclick: row.choose, ariaCurrent: row.current ? "true" : null });
    });
    this.more.hidden = shown === count;
    setText(this.more, `${(count - shown).toLocaleString("en")} more`);
  }

  private append(): HTMLButtonElement {
    const button = this.list.appendChild(make("li")).appendChild(make("button"));
    button.append(make("span"), make("span", "", "dim"));
    return button;
  }
}
