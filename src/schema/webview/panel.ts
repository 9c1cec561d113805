/** What every page can ask of its panel. */
export interface PanelCalls<Input> {
  /** A page starts afresh each time it is shown. It gets what the panel was opened with. */
  ready(): Promise<Input>;
}

/** What the editor keeps of a page while it is hidden, and across a reload of the window. */
export interface PanelState<Input = unknown> {
  input: Input;
  kept: Record<string, unknown>;
}
