package dev.sessioncontrol.internal;

import dev.sessioncontrol.Notice;
import java.util.Collection;
import java.util.List;

/** Converts between notices and warnings, which are their messages alone. */
public final class Notices {
  private Notices() {}

  public static Notice other(String warning) {
    return Notice.of(Notice.OTHER, warning);
  }

  public static List<Notice> of(Collection<String> warnings) {
    return warnings.stream().map(Notices::other).toList();
  }

  public static List<String> messages(Collection<Notice> notices) {
    return notices.stream().map(Notice::message).toList();
  }
}
