package dev.sessioncontrol.opencoderuns;

/** What a purpose passes to its command. */
public enum RunInput {
  /** {@code --issue N}. With no issue, no command is submitted. */
  ISSUE,
  /** The request's text. With none, no command is submitted. */
  TEXT,
  /** The request's text. With none, the command is submitted with no arguments. */
  OPTIONAL_TEXT
}
