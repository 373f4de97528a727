package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.spi.TranscriptCollector;
import java.util.Optional;
import java.util.regex.Pattern;

/** Ties a place in a transcript to its session id, since a key can come to name another one. */
record Positions(StoredSession session) {
  String of(Object place) {
    return prefix() + place;
  }

  /** Returns the place at which a page starts, unless it starts at the newest message. */
  Optional<String> start(TranscriptCollector page, String grammar) {
    return page.position()
        .map(
            position -> {
              if (!position.matches(Pattern.quote(prefix()) + grammar)) {
                throw TranscriptCollector.stalePosition();
              }
              return position.substring(prefix().length());
            });
  }

  private String prefix() {
    return session.sessionId() + " ";
  }
}
