package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;

/** What is Grok's own in its store of {@code sessions/<project>/<id>}. */
final class GrokStore {
  private GrokStore() {}

  static FolderStore<SummaryFile> open() {
    return new FolderStore<>(SummaryFile.LAYOUT, SummaryFile::read);
  }

  /** Refuses a change to a session that Grok's doors cannot find. */
  static void checkIsShown(SummaryFile summary, SessionVerb verb) {
    if (summary.hidden()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Grok cannot "
              + verb.wireName()
              + " a session that it hides, such as a subagent's. Its files are in "
              + summary.folder()
              + ".");
    }
  }

  /** A subagent's session lies beside the others. Only a folder in its parent's links the two. */
  static List<String> subagentsOf(Path session) {
    return StoreFiles.folderNames(session.resolve("subagents"))
        .filter(Refs::isUuid)
        .sorted()
        .toList();
  }
}
