package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.FileParts;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The files that make up a session. In a backup each is named by its path below the store. */
final class SessionParts {
  /** Has the working folder of a project whose path is too long for the name of its folder. */
  private static final String LONG_PATH = ".cwd";

  private SessionParts() {}

  static void collect(GrokHome home, Path folder, PartCollector parts) {
    FileParts.add(parts, home.store(), folder.resolveSibling(LONG_PATH));
    SummaryFile.LAYOUT.addParts(home.store(), folder, name -> true, parts);
    GrokStore.subagentsOf(folder).forEach(id -> parts.child(SessionRef.of(HarnessId.GROK, id)));
  }

  /** Returns whether {@link #collect} could have given this name to a part of the session. */
  static boolean isOwn(SessionRow row, String name) {
    return SummaryFile.LAYOUT.isPartOf(row, name)
        || (Refs.isUuid(row.ref().id()) && name.matches("[^/]+/" + Pattern.quote(LONG_PATH)));
  }
}
