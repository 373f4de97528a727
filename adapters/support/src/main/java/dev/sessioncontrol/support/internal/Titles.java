package dev.sessioncontrol.support.internal;

import dev.sessioncontrol.internal.Checks;

/** Checks on titles that adapters share. */
public final class Titles {
  private Titles() {}

  /** Returns a title, or refuses one that the harness would cut short or not take. */
  public static String atMost(int longest, String harness, String title) {
    Checks.require(
        title.codePointCount(0, title.length()) <= longest,
        harness + " takes a title of at most " + longest + " characters.");
    return title;
  }
}
