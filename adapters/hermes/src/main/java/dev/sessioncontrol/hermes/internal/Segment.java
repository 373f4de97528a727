package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of Hermes's {@code sessions} table. When Hermes compresses a conversation it may end the
 * row and go on in a new one, so a conversation is a chain of these.
 *
 * @param title empty if there is none
 * @param endReason empty if there is none
 * @param hidden Hermes leaves it out of its listings
 */
record Segment(
    String id,
    String source,
    String title,
    @Nullable String model,
    @Nullable String cwd,
    @Nullable String gitBranch,
    @Nullable String parentId,
    Origin origin,
    Instant startedAt,
    Instant lastActive,
    @Nullable Instant endedAt,
    String endReason,
    boolean archived,
    boolean hidden,
    @Nullable Boolean pinned) {

  /** A turn that failed looks like one that runs. This is how long Hermes calls a row active. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

  /**
   * What is taken from {@code model_config}, where Hermes notes how a row came about.
   *
   * @param branch it was branched off its parent, or follows a reset of it
   * @param delegatedBy the row that started it as a subagent
   * @param cwd the working folder of an ACP session
   */
  record Origin(boolean branch, @Nullable String delegatedBy, @Nullable String cwd) {
    static Origin of(JsonNode config) {
      return new Origin(
          config.hasNonNull("_branched_from") || config.hasNonNull("_reset_from"),
          Json.text(config.path("_delegate_from")),
          Json.text(config.path("cwd")));
    }

    /** Removes what marks a branch or a subagent, and returns whether there was any. */
    static boolean unmark(ObjectNode config) {
      int size = config.size();
      return config.remove(List.of("_branched_from", "_reset_from", "_delegate_from")).size()
          < size;
    }
  }

  boolean wasCompressed() {
    return endReason.equals("compression");
  }

  /** An ACP agent loads a row that has ended, and goes on without clearing that mark. */
  boolean mayBeOpen() {
    return endedAt == null || (source.equals("acp") && !wasCompressed());
  }

  /**
   * Returns whether its newest message still waits for the model or for a tool. Hermes keeps no
   * lock for a turn, but stores the messages as it goes.
   */
  boolean isMidTurn(String newestRole, boolean callsTools) {
    return mayBeOpen()
        && (newestRole.equals("user") || newestRole.equals("tool") || callsTools)
        && lastActive.isAfter(Instant.now().minus(LONGEST_SILENCE));
  }

  boolean isSubagent() {
    return origin.delegatedBy() != null;
  }

  /** Returns whether this may carry on its parent's conversation, by Hermes's own rule. */
  boolean couldContinue(Segment parent) {
    return parent.wasCompressed() && isUnmarked();
  }

  /** Returns whether nothing says that this is a branch, a subagent or a tool's session. */
  boolean isUnmarked() {
    return !origin.branch() && !isSubagent() && !source.equals("tool");
  }

  /** Older releases left no mark on a branch, and ended its parent instead. */
  boolean branchesOff(Segment parent) {
    boolean endedForIt =
        parent.endReason.equals("branched")
            && parent.endedAt != null
            && !startedAt.isBefore(parent.endedAt);
    return !isSubagent() && (origin.branch() || endedForIt);
  }

  /** Tells this row from one that a running Hermes wrote again under the same id. */
  String incarnation() {
    return startedAt.toString();
  }

  /** Returns the row as a part of a proof. */
  Trace trace() {
    return Trace.flag("session " + id, archived);
  }
}
