package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import java.nio.file.Files;
import java.nio.file.Path;

/** Starts an agent on a new conversation, with the checks that hold for every harness. */
final class NewConversations {
  private NewConversations() {}

  static LiveConnection start(Harnesses.Opened opened, Path cwd, Deadline deadline) {
    Checks.require(
        Files.isDirectory(cwd),
        "There is no folder " + Text.quoted(cwd.toString()) + " to start a conversation in.");
    LiveConnection connection =
        Failures.described(
                Reason.DOOR_FAILED, () -> opened.harness().start(Folders.real(cwd), deadline))
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.NO_DOOR,
                        opened.id()
                            + " has no agent that this library can start and talk to. Run the"
                            + " harness itself in that folder."));
    if (!canBeFound(opened.harness(), connection.ref())) {
      connection.close();
      throw Checks.failure(
          Reason.DOOR_FAILED,
          Effect.UNKNOWN,
          "The agent named its new conversation %s, which is no id of %s. It was ended, and sent no text."
              .formatted(Text.quoted(connection.ref().id()), opened.id()),
          null);
    }
    return connection;
  }

  /** What is said under an id that the adapter refuses could never be looked up. */
  private static boolean canBeFound(Harness harness, SessionRef ref) {
    return Failures.orElse(
        false, "checking a new id", () -> MutationRules.exact(harness, ref).equals(ref));
  }
}
