import type { Page } from "playwright-core";
import type { Button } from "../../../model/action.js";
import type { Point, Screen, Size } from "../../../model/screen.js";
import type { Driver, TabEvents } from "./driver.js";
import type { Frame } from "./frame.js";
import { Loading } from "./loading.js";
import { ignore } from "./waiting.js";

/** One tab, and what is known of it. */
export class Tab {
  readonly driver: Driver;
  readonly top: Frame;
  readonly loading: Loading;
  /** Counts the documents that it has shown. */
  documents = 0;
  /** What the present document showed when it was last read, and last pictured. */
  lastScreen?: Screen;
  lastPicture?: Buffer;
  /** The size of its window when it was last read. A popup or a borrowed tab has its own. */
  size?: Size;
  trouble?: "crashed" | "hung";
  /** Where the mouse button is held down. */
  held?: { at: Point; button: Button };
  pointer?: Point;

  constructor(
    readonly page: Page,
    readonly opener: Tab | undefined,
    drive: (events: TabEvents) => Driver,
    notify: () => void,
  ) {
    this.loading = new Loading(notify);
    const onDocument = () => {
      this.documents++;
      this.lastScreen = this.lastPicture = undefined;
    };
    this.driver = drive({ loading: this.loading, onDocument });
    this.top = this.driver.top;
    page.on("crash", () => {
      this.trouble = "crashed";
      notify();
    });
    page.on("download", () => this.loading.tabOpened());
    // With a listener, no file chooser opens outside the page.
    page.on("filechooser", ignore);
  }
}
