/** What the page asks of each of its tabs. */

import type { Settings } from "./address.js";

export interface View {
  /** Puts settings in the fields: the address's, or edits that have not been run. */
  fill(query: URLSearchParams): void;
  /** What the fields say, as the settings of an address. */
  read(): Settings;
  /**
   * Answers the address, and leaves the fields alone. While they say something else, the tab has
   * the class `edited`, which hides its `.answers` and shows its `.unasked`.
   */
  show(query: URLSearchParams): Promise<void>;
  /** Another tab is open, or Back or a link has taken this one out of its own hands. */
  leave?(): void;
}
