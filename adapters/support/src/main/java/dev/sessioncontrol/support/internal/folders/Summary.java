package dev.sessioncontrol.support.internal.folders;

import dev.sessioncontrol.SessionRow;
import java.nio.file.Path;

/** What the summary file in a conversation's folder says. */
public interface Summary {
  Path folder();

  SessionRow row();

  /** Returns the title that a rename stores, or empty. The row may have another in its place. */
  default String givenTitle() {
    return row().title().orElse("");
  }

  /** Returns whether a listing shows it. */
  default boolean isListed() {
    return true;
  }
}
