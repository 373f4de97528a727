package dev.sessioncontrol.internal;

/** What core and our own adapters agree on about an observation's reset mark. */
public final class ResetMarks {
  /** Stands for a mark that could not be read. It neither equals another nor differs from one. */
  public static final String UNREAD = "a mark that could not be read";

  private ResetMarks() {}
}
