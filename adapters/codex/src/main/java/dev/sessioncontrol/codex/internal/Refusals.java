package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Receipt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads Codex's answer, and turns a refusal into a reason and a next step.
 *
 * @param target the thread as it was before the door
 * @param holders what was seen to have it open then, or a thread that goes along, and how to free
 *     it
 */
record Refusals(SessionVerb verb, @Nullable StoredThread target, List<String> holders) {
  static final String RENAME_OF_ARCHIVED = "Codex renames only active threads. Unarchive it first.";

  static final String FORK_OF_ARCHIVED = "Codex forks only active threads. Unarchive it first.";
  private static final String HELD =
      "Codex refused, since this thread, or one that it spawned, is open elsewhere.";

  /** For where no holder could be seen. */
  private static final String HOW_TO_FREE =
      "Close it in every Codex. Codex's daemon keeps a thread for a minute or so after its terminal"
          + " has quit, or until `"
          + WriterLocks.STOP_DAEMON
          + "`.";

  /** Starts with nothing known of the thread. */
  Refusals(SessionVerb verb) {
    this(verb, null, List.of());
  }

  Receipt ofExit(ChildProcesses.Exit exit) {
    if (exit.code() == 0) {
      return Receipt.ok();
    }
    String ended = "Codex exited with " + exit.code() + ". ";
    if (exit.wasKilled()
        || !exit.stderr().strip().endsWith("failed to " + verb.wireName() + " session")) {
      return Receipt.refused(Reason.DOOR_FAILED, ended + ownWords(exit.stderr()));
    }
    if (!holders.isEmpty()) {
      return inUse();
    }
    if (verb != SessionVerb.DELETE && target != null && target.isStranded()) {
      return Receipt.refused(
          Reason.DOOR_FAILED,
          "The thread is stranded: its rollout was moved and its row was not, so Codex exited with "
              + exit.code()
              + ".");
    }
    return Receipt.refused(
        Reason.DOOR_FAILED,
        ended
            + "It does not say why. Likely causes: another Codex or its daemon has the thread or a"
            + " child of it open"
            + (verb == SessionVerb.DELETE ? ", a fork depends on it" : "")
            + ", another program has locked its index, or its rollout is damaged or misplaced. The"
            + " RPC door gives the reason.");
  }

  /** Nearly all of the app-server's errors have the same code, so only their text tells. */
  Receipt ofReply(JsonNode reply) {
    if (reply.has("result")) {
      return Receipt.ok();
    }
    String message = reply.at("/error/message").asText();
    if (message.contains("already has an active writer")) {
      return inUse();
    }
    if (message.contains("forked history still references it")) {
      return Receipt.refused(
          Reason.BLOCKED, "A fork depends on this thread's history. Delete the fork first.");
    }
    if (message.contains("delete the attached thread first")) {
      return Receipt.refused(Reason.BLOCKED, "A fork is attached to this thread. Delete it first.");
    }
    if (message.contains("unknown variant")) {
      return Receipt.refused(
          Reason.TOO_OLD, "This Codex cannot " + verb.wireName() + " a thread. Update it.");
    }
    if (verb == SessionVerb.RENAME && target != null && target.isArchived()) {
      return Receipt.refused(Reason.BLOCKED, RENAME_OF_ARCHIVED);
    }
    return Receipt.refused(Reason.DOOR_FAILED, "Codex refused. " + ownWords(message));
  }

  private Receipt inUse() {
    return Receipt.refused(
        Reason.IN_USE, HELD + " " + (holders.isEmpty() ? HOW_TO_FREE : String.join(" ", holders)));
  }

  /**
   * Returns Codex's line of error. Of a broken configuration it quotes the text, so that is not
   * repeated.
   */
  static String ownWords(String output) {
    if (output.contains("config.toml")
        || output.contains("loading config")
        || output.contains("load config")) {
      return "It could not load its config.toml. Run `codex` to see what is wrong there.";
    }
    List<String> lines =
        output.lines().filter(line -> !line.isBlank() && !line.startsWith("WARNING:")).toList();
    return lines.stream()
        .filter(line -> line.regionMatches(true, 0, "error", 0, "error".length()))
        .findFirst()
        .or(() -> lines.stream().findFirst())
        .map(line -> "It said: " + Text.sentence(Text.excerpt(line)))
        .orElse("It said nothing.");
  }
}
